"""A block: 64 entries of a table, which compiled code holds in the processor's vector registers.

Numba vectorises only long loops, and a link at a low bit makes short ones. So these few operations are given
to LLVM as vector instructions, which it fits to any processor.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import extending, types

BLOCK_BITS, RUN_BITS = 6, 3  # a block is made of runs of neighbouring entries
BLOCK, RUN = 1 << BLOCK_BITS, 1 << RUN_BITS
FLAGS = ("contract", "nnan", "nsz")  # which let a product with a constant 0 or 1 vanish
intrinsic: Any = extending.intrinsic  # callers leave out the first argument, which its type does not say


class BlockType(types.Type):
    pass


@extending.register_model(BlockType)
class _BlockModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, block: BlockType) -> None:
        super().__init__(manager, block, ir.VectorType(ir.DoubleType(), BLOCK))


_block, _position, _number = BlockType("block"), types.int64, types.float64


@intrinsic
def load(_: Any, table: Any, at: Any, mask: Any) -> Any:
    """The entries whose positions differ from ``at`` only in the six bits of the mask, a run's among them."""

    def build(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        parts = [code.load(run, align=8) for run in _runs(context, code, signature.args[0], *values)]
        while len(parts) > 1:
            both = range(2 * parts[0].type.count)
            parts = [_pick(code, parts[at], parts[at + 1], both) for at in range(0, len(parts), 2)]
        return parts[0]

    return _block(table, _position, _position), build


@intrinsic
def store(_: Any, table: Any, at: Any, mask: Any, block: Any) -> Any:
    """The reverse of ``load``."""

    def build(context: Any, code: ir.IRBuilder, signature: Any, values: Any) -> None:
        *place, block = values
        for number, run in enumerate(_runs(context, code, signature.args[0], *place)):
            code.store(_pick(code, block, block, range(number * RUN, (number + 1) * RUN)), run, align=8)

    return types.void(table, _position, _position, _block), build


@intrinsic
def blend(_: Any, weight: Any, block: Any, other_weight: Any, other: Any) -> Any:
    """weight × block + other_weight × other."""
    return _block(_number, _block, _number, _block), lambda _, code, __, values: _blend(code, *values)


@intrinsic
def dot(_: Any, block: Any, other: Any) -> Any:
    def build(_: Any, code: ir.IRBuilder, __: Any, values: Any) -> ir.Value:
        terms = code.fmul(*values, flags=FLAGS)
        while half := terms.type.count // 2:
            halves = (_pick(code, terms, terms, range(start, start + half)) for start in (0, half))
            terms = code.fadd(*halves, flags=FLAGS)
        return code.extract_element(terms, ir.IntType(32)(0))

    return _number(_block, _block), build


@intrinsic
def pairs(_: Any, block: Any, bit: Any, matrix: Any) -> Any:
    """Multiply each (off, on) pair of entries that differ in this bit of the block by a 2 × 2 matrix."""

    def build(_: Any, code: ir.IRBuilder, __: Any, values: Any) -> ir.Value:
        block, bit, matrix = values
        a, b, c, d = (code.extract_value(matrix, at) for at in range(4))
        cases, end = [code.append_basic_block() for _ in range(BLOCK_BITS)], code.append_basic_block()
        switch = code.switch(bit, cases[0])
        code.position_at_end(end)
        result = code.phi(block.type)
        for place, case in enumerate(cases):
            switch.add_case(place, case)
            with code.goto_block(case):
                half = 1 << place
                other = _pick(code, block, block, [at ^ half for at in range(BLOCK)])
                off, on = _blend(code, a, block, b, other), _blend(code, c, other, d, block)
                each = [at + BLOCK * bool(at & half) for at in range(BLOCK)]
                result.add_incoming(_pick(code, off, on, each), case)
                code.branch(end)
        return result

    return _block(_block, _position, types.UniTuple(_number, 4)), build


def _runs(context: Any, code: ir.IRBuilder, kind: Any, table: Any, at: Any, mask: Any) -> Iterator[ir.Value]:
    first = code.gep(context.make_array(kind)(context, code, table).data, [at])
    offset, high = at.type(0), code.and_(mask, at.type(-RUN))
    for _ in range(BLOCK // RUN):
        yield code.bitcast(code.gep(first, [offset]), ir.VectorType(ir.DoubleType(), RUN).as_pointer())
        offset = code.and_(code.sub(offset, high), high)


def _pick(code: ir.IRBuilder, one: ir.Value, other: ir.Value, places: range | list[int]) -> ir.Value:
    """These entries of two vectors laid end to end."""
    return code.shuffle_vector(one, other, ir.VectorType(ir.IntType(32), len(places))(list(places)))


def _blend(code: ir.IRBuilder, weight: Any, block: Any, other_weight: Any, other: Any) -> ir.Value:
    def times(number: ir.Value, vector: ir.Value) -> ir.Value:
        alone = code.insert_element(vector.type(ir.Undefined), number, ir.IntType(32)(0))
        return code.fmul(_pick(code, alone, alone, [0] * BLOCK), vector, flags=FLAGS)

    return code.fadd(times(weight, block), times(other_weight, other), flags=FLAGS)
