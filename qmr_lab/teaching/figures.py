"""Where two levels are too few. The shapes are from Shwe et al., section 2.1; the numbers are made up."""

from .belief_network import BeliefNetwork, Node


def intermediate_state(calcium: float = 0.5) -> BeliefNetwork:
    """Figure 3(a). ``calcium`` is the chance that the disease raises serum calcium."""
    nodes: dict[str, Node] = {
        "Hyperparathyroidism": ([], 0.02),
        "High calcium": (["Hyperparathyroidism"], [0.02, calcium]),
        "Weakness": (["High calcium"], [0.02, 0.8]),
        "Constipation": (["High calcium"], [0.02, 0.8]),
    }
    return BeliefNetwork(nodes, ["Hyperparathyroidism"], ["Weakness", "Constipation"])


def hidden_severity(severe: float = 0.3) -> BeliefNetwork:
    """Figure 4(b). Cirrhosis is absent, mild or severe; ``severe`` is the share of cases that are."""
    by_severity = ["Cirrhosis", "Severe"], [[0.02, 0.02], [0.1, 0.9]]
    nodes: dict[str, Node] = {
        "Cirrhosis": ([], 0.05),
        "Severe": (["Cirrhosis"], [0, severe]),
        "Slow clotting": by_severity,
        "Poor liver blood flow": by_severity,
    }
    return BeliefNetwork(nodes, ["Cirrhosis"], ["Slow clotting", "Poor liver blood flow"])


def common_pathway(weakness: float = 0.5) -> BeliefNetwork:
    """Figure 7. ``weakness`` is its chance in a patient whose calcium is high, whatever raised it."""
    diseases = ["Myeloma", "Hyperparathyroidism"]
    nodes: dict[str, Node] = {
        "Myeloma": ([], 0.02),
        "Hyperparathyroidism": ([], 0.02),
        "High calcium": (diseases, [[0, 0.9], [0.8, 0.98]]),  # itself a noisy-OR of 0.8 and 0.9
        "Weakness": (["High calcium"], [0.02, weakness]),
    }
    return BeliefNetwork(nodes, diseases, ["Weakness"])


def risk_factors(both: float = 0.11) -> BeliefNetwork:
    """Figure 8(b). ``both`` is the risk of infarction in a smoker who has diabetes."""
    nodes: dict[str, Node] = {
        "Smoking": ([], 0.2),
        "Diabetes": ([], 0.1),
        "Infarction": (["Smoking", "Diabetes"], [[0.01, 0.06], [0.06, both]]),
    }
    return BeliefNetwork(nodes, ["Infarction"], ["Smoking", "Diabetes"])


def dependent_diseases(failure: float = 0.5) -> BeliefNetwork:
    """Section 2.1.1. ``failure`` is the chance of heart failure in a patient with aortic stenosis."""
    nodes: dict[str, Node] = {
        "Aortic stenosis": ([], 0.02),
        "Heart failure": (["Aortic stenosis"], [0.03, failure]),
        "Murmur": (["Aortic stenosis"], [0.02, 0.9]),
        "Crackles": (["Heart failure"], [0.1, 0.7]),
    }
    return BeliefNetwork(nodes, ["Aortic stenosis", "Heart failure"], ["Murmur", "Crackles"])
