"""From any file that QMR Lab reads to any that it writes."""

from os import PathLike
from pathlib import Path

from ..arguments import checks_arguments
from ..case import Case
from ..errors import QmrError
from ..knowledge.base import KnowledgeBase
from ..knowledge.builtin import BUILT_IN, load_kb
from ..knowledge.schema import SCHEMAS
from .cases import load_cases, save_cases
from .kb_files import holds_kb, save_kb, tidy_tables
from .tables import save_table
from .template import template_kb
from .text import on_disk
from .xmlbif import xmlbif

XMLBIF_SUFFIXES = (".xmlbif", ".bifxml", ".xml")
PathName = str | PathLike[str]


@checks_arguments
def convert(
    source: PathName,
    target: PathName,
    table: str | None = None,
    case: PathName | None = None,
    ontology: PathName | None = None,
    database: str | None = None,
) -> None:
    """Write ``source`` in the format that the ending of ``target`` names.

    ``source`` is a knowledge base, "template", cases, or a phenotype.hpoa with its ``ontology`` (hp.obo)
    and the ``database`` whose diseases to take.
    ``table`` picks one table of a knowledge base, or its "cases". ``case`` is the id of one of those, or a
    file with one case, whose part of the network goes to XMLBIF.
    """
    with on_disk("read", source), on_disk("write", target):
        suffix = Path(target).suffix.casefold()
        if Path(source).exists() and Path(target).exists() and Path(source).samefile(target):
            raise QmrError(f"{target} is the source itself. Choose another name.")
        if (
            source == "template"
            and Path(target).expanduser().exists()
            and holds_kb(Path(target).expanduser())
        ):
            raise QmrError(f"The template would replace the knowledge base in {target}. Choose another name.")
    if case is not None and suffix not in XMLBIF_SUFFIXES:
        raise QmrError("A case's part of a network can only be written as .xmlbif.")
    content = _read(source, ontology, database)
    if not isinstance(content, KnowledgeBase):
        if table not in (None, "cases"):
            raise QmrError(f"{source} holds cases, and no table '{table}'.")
        save_cases(content, target)
    elif table == "cases" or (table is None and suffix == ".jsonl"):
        save_cases(content.cases, target)
    elif table is not None or suffix in (".csv", ".tsv", ".json"):
        if table not in SCHEMAS:
            raise QmrError(f"Name the table to write to {target}: one of {', '.join(SCHEMAS)} or cases.")
        save_table(tidy_tables(content).get(table, content.tables[table]), target)
    elif suffix in XMLBIF_SUFFIXES:
        xmlbif(content, None if case is None else _one_case(content, case)).save(target)
    else:
        save_kb(content, target)


def _read(source: PathName, ontology: PathName | None, database: str | None) -> KnowledgeBase | list[Case]:
    path = Path(source).expanduser()
    if ontology is not None or path.suffix.casefold() == ".hpoa":
        from .hpo import read_hpo

        return read_hpo(path, ontology or path.with_name("hp.obo"), database)
    if source == "template":
        return template_kb()
    return load_kb(source) if source in BUILT_IN or not path.exists() or holds_kb(path) else load_cases(path)


def _one_case(kb: KnowledgeBase, wanted: PathName) -> Case:
    cases = [case for case in kb.cases if case.id == wanted]
    if not cases and not Path(wanted).exists():
        raise QmrError(f"'{wanted}' is neither the id of a case in the knowledge base nor a file.")
    if len(cases := cases or load_cases(wanted)) != 1:
        raise QmrError(f"{wanted} must hold one case, not {len(cases)}.")
    return cases[0]
