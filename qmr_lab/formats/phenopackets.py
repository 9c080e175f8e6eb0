"""A GA4GH phenopacket (version 2) as a case."""

from typing import Any

import isodate

from ..case import Case
from ..errors import QmrError
from ..knowledge.cells import key


def is_phenopacket(record: dict[str, Any]) -> bool:
    """A case of QMR Lab's own may have a "subject" too, but it also has "present"."""
    marks = record.keys() & {"phenotypicFeatures", "phenotypic_features", "metaData", "meta_data", "subject"}
    return bool(marks) and "present" not in map(key, record)


def packets_in(record: Any) -> list[Any]:
    """The phenopackets of a cohort, the proband of a family, or the record itself."""
    if isinstance(record, dict) and "present" not in record:
        if isinstance(record.get("members"), list):
            return record["members"]
        if "proband" in record:
            return [record["proband"]]
    return [record]


def phenopacket_case(packet: dict[str, Any], default_id: str) -> Case:
    """Its phenotypic features, sex, age at the last encounter, and diagnoses that are not excluded."""
    try:
        subject, features = packet.get("subject", {}), _field(packet, "phenotypicFeatures", [])
        diagnoses = [entry["term"] for entry in packet.get("diseases", []) if not _excluded(entry)]
        diagnoses += [
            entry["diagnosis"]["disease"]
            for entry in packet.get("interpretations", [])
            if "diagnosis" in entry
        ]
        terms = [*(feature["type"] for feature in features), *diagnoses]
        return Case(
            id=packet.get("id", default_id),
            present=[feature["type"]["id"] for feature in features if not _excluded(feature)],
            absent=[feature["type"]["id"] for feature in features if _excluded(feature)],
            age=years(_field(subject, "timeAtLastEncounter", {}).get("age", {}).get("iso8601duration")),
            sex=subject.get("sex"),
            diagnoses=[term["id"] for term in diagnoses],
            labels={term["id"]: str(term.get("label", term["id"])) for term in terms},
        )
    except KeyError as error:
        raise QmrError(f"The phenopacket has a feature or a disease with no {error}.") from None
    except (AttributeError, TypeError):
        raise QmrError(
            "The phenopacket's subject, features or diseases are not laid out as in version 2."
        ) from None


def _field(message: dict[str, Any], name: str, default: Any) -> Any:
    """The standard allows both phenotypicFeatures and phenotypic_features."""
    return next((value for found, value in message.items() if key(found) == key(name) and value), default)


def _excluded(entry: dict[str, Any]) -> bool:
    flag = entry.get("excluded", entry.get("negated"))  # version 1 said "negated"
    if not isinstance(flag, bool | None):
        raise QmrError(f"The phenopacket's 'excluded' must be true or false, not {flag!r}.")
    return bool(flag)


def years(duration: str | None) -> float | None:
    if duration is None:
        return None
    try:
        age = isodate.parse_duration(duration, as_timedelta_if_possible=False)
        return round(float(age.years + age.months / 12) + age.days / 365.25, 2)
    except (ValueError, ArithmeticError, AttributeError):
        raise QmrError(f"The age {duration!r} is not an ISO 8601 duration such as P32Y6M.") from None
