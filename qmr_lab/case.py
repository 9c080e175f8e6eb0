"""A patient: what was found, what was looked for and not found, and perhaps the true diagnoses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real

from .arguments import terms_of
from .errors import QmrError

SEXES = {"female": "female", "f": "female", "woman": "female", "male": "male", "m": "male", "man": "male"}
UNKNOWN_SEXES = {"", "u", "unknown", "other", "unknown_sex", "other_sex"}
OLDEST = 130
MOST_FINDINGS = 1_000


@dataclass(frozen=True)
class Case:
    """Findings and diagnoses are given by id or by name. A finding in neither list is unobserved.

    >>> Case(present=["Fever"], age=58, sex="F").sex
    'female'
    """

    present: Sequence[str] = ()
    absent: Sequence[str] = ()
    age: float | None = None
    sex: str | None = None
    diagnoses: Sequence[str] = ()
    id: str = "case"
    title: str = ""
    vignette: str = ""
    teaching_point: str = ""
    # The names that a phenopacket gives its ids. They stand in where the knowledge base lacks the id.
    labels: Mapping[str, str] = field(default_factory=dict, hash=False)
    # Keys of a case file that QMR Lab does not use. They survive a save.
    extra: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        tidy = {name: terms_of(name, getattr(self, name)) for name in ("present", "absent", "diagnoses")}
        for name, value in {**tidy, "age": _age(self.age), "sex": _sex(self.sex), "id": str(self.id)}.items():
            object.__setattr__(self, name, value)
        if (count := len(self.present) + len(self.absent)) > MOST_FINDINGS:
            raise QmrError(f"The case has {count:,} findings; the limit is {MOST_FINDINGS:,}.")

    def marked(self, finding: str, to: str | None) -> "Case":
        """This case with a finding made "present", "absent" or, with None, unobserved."""
        present, absent = (
            [*getattr(self, side), finding]
            if side == to
            else [it for it in getattr(self, side) if it != finding]
            for side in ("present", "absent")
        )
        return replace(self, present=present, absent=absent)


def _age(age: object) -> float | None:
    if age is None:
        return None
    if isinstance(age, bool) or not isinstance(age, Real) or not 0 <= float(age) <= OLDEST:
        given = f"{age:g}" if isinstance(age, float) else repr(age)
        raise QmrError(f"Age must be a number of years from 0 to {OLDEST}, not {given}.")
    return float(age)


def _sex(sex: object) -> str | None:
    word = "" if sex is None else str(sex).strip().casefold()
    if word not in SEXES and word not in UNKNOWN_SEXES:
        raise QmrError(f"Sex must be 'female', 'male' or left out, not {sex!r}.")
    return SEXES.get(word)
