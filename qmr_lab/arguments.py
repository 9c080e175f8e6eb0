"""Refuse an argument of the wrong kind by its name, before it fails somewhere deep."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from .errors import QmrError

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
WORDS = {
    str: "text",
    int: "a whole number from 0 up",
    float: "a number",
    bool: "True or False",
    Iterable: "a list",
}


def checks_arguments(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """For a public call: an argument that is not what its annotation says raises ``QmrError``."""
    signature = inspect.signature(function)

    @wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            hint = signature.parameters[name].annotation
            kinds = [get_origin(it) or it for it in (get_args(hint) if type(hint) is UnionType else [hint])]
            if hint is not signature.empty and not any(_fits(value, kind) for kind in kinds):
                wanted = " or ".join(WORDS.get(it, f"a {it.__name__}") for it in kinds if it is not NoneType)
                given = repr(value) if isinstance(value, str | Real | None) else type(value).__name__
                raise QmrError(f"{function.__name__}: '{name}' must be {wanted}, not {given}.")
        return function(*args, **kwargs)

    return checked


def terms_of(name: str, terms: object) -> tuple[str, ...]:
    """An argument that holds no term, one or several, with each counted once."""
    if terms is None or isinstance(terms, str):
        terms = [terms] if terms else []
    if not isinstance(terms, Iterable) or isinstance(terms, Mapping):
        raise QmrError(f"'{name}' must be a list of ids or names, not {terms!r}.")
    listed = list(terms)
    for term in listed:
        if isinstance(term, bool) or not isinstance(term, str | int):
            raise QmrError(f"'{name}' must hold ids or names, not {term!r}.")
    return tuple(dict.fromkeys(text for term in listed if (text := str(term).strip())))


def _fits(value: Any, kind: type) -> bool:
    if kind is int:  # a count or a seed
        return isinstance(value, Integral) and int(value) >= 0
    return isinstance(value, Real if kind is float else kind)
