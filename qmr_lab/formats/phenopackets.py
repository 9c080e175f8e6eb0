"""A GA4GH phenopacket (version 2) as a case."""

from typing import Any

import isodate

from ..case import Case
from ..errors import QmrError


def is_phenopacket(record: dict[str, Any]) -> bool:
    return bool(record.keys() & {"phenotypicFeatures", "metaData", "subject"})


def phenopacket_case(packet: dict[str, Any], default_id: str) -> Case:
    """Its phenotypic features, sex, age at the last encounter, and diagnoses that are not excluded."""
    try:
        subject, features = packet.get("subject", {}), packet.get("phenotypicFeatures", [])
        diagnoses = [entry["term"] for entry in packet.get("diseases", []) if not entry.get("excluded")]
        diagnoses += [
            entry["diagnosis"]["disease"]
            for entry in packet.get("interpretations", [])
            if "diagnosis" in entry
        ]
        terms = [*(feature["type"] for feature in features), *diagnoses]
        return Case(
            id=packet.get("id", default_id),
            present=[feature["type"]["id"] for feature in features if not feature.get("excluded")],
            absent=[feature["type"]["id"] for feature in features if feature.get("excluded")],
            age=_years(subject.get("timeAtLastEncounter", {}).get("age", {}).get("iso8601duration")),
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


def _years(duration: str | None) -> float | None:
    if duration is None:
        return None
    try:
        age = isodate.parse_duration(duration, as_timedelta_if_possible=False)
    except (ValueError, OverflowError):
        raise QmrError(f"The age {duration!r} is not an ISO 8601 duration such as P32Y6M.") from None
    return round(float(age.years + age.months / 12) + age.days / 365.25, 2)
