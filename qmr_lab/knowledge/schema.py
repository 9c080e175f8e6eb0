"""The columns of each table of a knowledge base."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    """A column of text, unless it has a range."""

    name: str
    required: bool = False
    low: float | None = None
    high: float = float("inf")
    whole: bool = False
    below_high: bool = False
    refers_to: str | None = None
    choices: tuple[str, ...] = ()  # the only words allowed
    blanks: tuple[str, ...] = ()  # further words that stand for a missing number
    aliases: tuple[str, ...] = ()  # other headers that a file may give it

    @property
    def wanted(self) -> str:
        upper = "up" if self.high == float("inf") else f"to {'below ' * self.below_high}{self.high:g}"
        return f"a {'whole ' * self.whole}number from {self.low:g} {upper}"


@dataclass(frozen=True)
class Schema:
    """No two rows share a ``key``, and each row fills at least one column of ``either``."""

    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    either: tuple[str, ...] = ()

    @property
    def required(self) -> list[str]:
        return [column.name for column in self.columns if column.required]


def _code(name: str, low: int = 1) -> Column:
    return Column(name, low=low, high=5, whole=True)


def _reference(name: str, table: str) -> Column:
    return Column(name, required=True, refers_to=table, aliases=(f"{name}_id",))


def _named(kind: str) -> tuple[Column, Column]:
    return Column("id", required=True, aliases=(f"{kind}_id",)), Column("name", aliases=(f"{kind}_name",))


SEX = Column("sex", aliases=("gender",))
AGE_GROUP = Column("age_group", aliases=("age",))
RECORDS = Column("records", low=0, whole=True)
_STRENGTH = (_code("frequency"), Column("probability", low=0, high=1))
_GROUP_COUNT = (AGE_GROUP, SEX, Column("count", required=True, low=0))

MOST_LINKS = 5_000_000
REQUIRED_TABLES = ("diseases", "findings", "links")
SCHEMAS = {
    "diseases": Schema(
        (
            *_named("disease"),
            Column("prior", required=True, low=0, high=1, below_high=True),
            Column("system"),
            SEX,
            Column("synonyms"),
            Column("former_ids"),
            Column("icd9"),
            Column("icd9_match", choices=("same", "broader")),
            Column("override", low=0, high=1, below_high=True),
            Column("override_reason"),
            Column("prior_source"),
            RECORDS,
        ),
        key=("id",),
    ),
    "findings": Schema(
        (
            *_named("finding"),
            _code("import"),
            Column("leak", low=0, high=1, below_high=True),
            Column("type"),
            Column("cost", low=0),
            Column("synonyms"),
            Column("former_ids"),
        ),
        key=("id",),
        either=("import", "leak"),
    ),
    "links": Schema(
        (
            _reference("disease", "diseases"),
            _reference("finding", "findings"),
            *_STRENGTH,
            _code("evoking_strength", low=0),
        ),
        key=("disease", "finding"),
        either=("frequency", "probability"),
    ),
    "disease_links": Schema(
        (_reference("disease", "diseases"), _reference("related", "diseases"), *_STRENGTH),
        key=("disease", "related"),
        either=("frequency", "probability"),
    ),
    "hierarchy": Schema(
        (_reference("finding", "findings"), _reference("parent", "findings")), key=("finding", "parent")
    ),
    "age_sex": Schema(
        (_reference("disease", "diseases"), *_GROUP_COUNT, RECORDS),
        key=("disease", "age_group", "sex"),
        either=("age_group", "sex"),
    ),
    "population": Schema(_GROUP_COUNT, key=("age_group", "sex"), either=("age_group", "sex")),
}
