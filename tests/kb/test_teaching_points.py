"""The model bears out the teaching point of every written case."""

import pytest

import qmr_lab as qmr
from tests.kb.claims import (
    all_found,
    chance,
    falls,
    itb_finds_in_turn,
    leads,
    nonspecific,
    nothing_else,
    posterior,
    rare,
    survives_any_omission,
    tb_misses_one,
    total,
)

CHEST_PAIN = {
    "pain-at-breakfast": [leads("acute-mi"), chance("aortic-dissection", above=0.005, below=0.02)],
    "cough-then-pain": [all_found, tb_misses_one],
    "after-a-cold": [leads("acute-mi", only="ecg-st-elevation"), chance("acute-mi", below=0.02)],
    "after-a-flight": [falls("pneumonia pneumothorax", 10, without="xray-consolidation xray-pleural-air")],
    "through-to-the-back": [all_found, leads("acute-mi", without="tearing-pain unequal-pulses")],
}

INTERNAL_MEDICINE = {
    "cough-and-diarrhea": [all_found, leads("legionnaires", "tb"), chance("legionnaires", below=0.1)],
    "crushing-pain": [leads("acute-mi", method) for method in ("tb", "itb", "exact")],
    "pain-after-a-cold": [
        leads("acute-mi", only="chest-pain-at-rest prolonged-chest-pain ecg-st-elevation"),
        chance("acute-mi", below=0.02),
    ],
    "pain-and-normal-troponin": [
        leads("acute-mi", without="troponin-high ecg-serial-ischemia ecg-st-elevation")
    ],
    "breathless-after-surgery": [
        chance("deep-vein-thrombosis", above=0.9, only="leg-pain swollen-leg calf-tenderness us-vein-clot"),
        chance("deep-vein-thrombosis", below=0.5),
    ],
    "swollen-and-fluttering": [
        chance("atrial-fibrillation", above=0.85),
        chance("atrial-fibrillation", below=0.42, without="palpitations"),
    ],
    "faint-on-the-stairs": [leads("angina", only="exertional-dyspnea chest-pain-on-exertion"), nothing_else],
    "collapse-on-the-court": [leads("aortic-stenosis", age=80)],
    "six-weeks-of-fever": [all_found, tb_misses_one],
    "wheeze-young": [leads("copd", age=72)],
    "smoker-losing-weight": [
        all_found,
        chance("copd bronchial-adenocarcinoma", below=0.7, method="tb"),
        chance("bronchial-adenocarcinoma", below=0.5, without="clubbing xray-peripheral-mass"),
    ],
    "muddled-smoker": [all_found],
    "back-from-a-hotel": [rare, all_found, nothing_else],
    "months-of-cough": [
        all_found,
        chance("hiv", below=0.5, without="thrush hairy-leukoplakia generalized-nodes lymphopenia"),
        chance(
            "tuberculosis",
            below=0.5,
            without="chronic-cough productive-cough blood-streaked-sputum xray-upper-lobe xray-cavity",
        ),
    ],
    "breathless-for-weeks": [itb_finds_in_turn],
    "red-shins": [nothing_else, chance("reflux", below=0.1)],
    "right-lower-pain": [leads("pelvic-inflammatory-disease", sex="female")],
    "late-period": [
        leads("appendicitis", only="abrupt-onset right-lower-pain nausea right-lower-tenderness rebound"),
        nothing_else,
    ],
    "left-lower-pain": [
        chance("right-colon-cancer", above=0.1, only="guaiac-positive"),
        chance("right-colon-cancer", below=0.02, without="weight-loss anemia"),
    ],
    "tired-and-pale": [
        all_found,
        chance("right-colon-cancer", below=0.1, without="weight-loss right-lower-mass"),
    ],
    "bloating-and-rash": [rare, all_found],
    "years-of-cramps": [
        falls(
            "crohn-disease ulcerative-colitis",
            50,
            without="weight-loss bloody-diarrhea anemia crp-high calprotectin",
        )
    ],
    "pain-with-a-soft-belly": [
        all_found,
        chance("atrial-fibrillation", below=0.5, without="palpitations episodic"),
    ],
    "yellow-and-drowsy": [
        total("alcoholic-cirrhosis hepatic-encephalopathy bacterial-peritonitis", 2.9, 3.01)
    ],
    "itching-for-a-year": [
        chance("sjogren-syndrome", above=0.1, only="gradual-onset fatigue dry-eyes"),
        chance("sjogren-syndrome", below=0.01),
    ],
    "painless-jaundice": [
        chance("cholangitis", above=0.1, without="fever right-upper-pain right-upper-tenderness chills"),
        chance("cholangitis", below=0.01),
    ],
    "fever-and-jaundice": [all_found],
    "tremor-in-a-student": [rare, chance("wilson-disease", above=0.9, without="kayser-fleischer")],
    "tanned-and-tired": [all_found, chance("diabetes-mellitus", below=0.2, without="thirst polyuria")],
    "vomiting-and-deep-breaths": [all_found, tb_misses_one],
    "weak-and-sweating": [
        leads("ischemic-stroke", only="diabetes-history abrupt-onset confusion dysarthria hemiparesis"),
        chance("ischemic-stroke", above=0.5, without="mri-infarct ct-brain-hematoma"),
        nothing_else,
    ],
    "hot-and-shaky": [
        leads("graves-disease", without="recent-cold front-neck-pain tender-thyroid esr-high"),
        nothing_else,
    ],
    "cold-and-numb": [itb_finds_in_turn],
    "pounding-spells": [
        leads("panic-disorder", without="pallor labile-bp severe-hypertension metanephrines")
    ],
    "weak-with-low-potassium": [rare, all_found, chance("ectopic-acth", above=0.99)],
    "dizzy-and-darker": [survives_any_omission],
    "high-calcium": [falls("myeloma", 10, without="anemia esr-high creatinine-high")],
    "back-pain-and-fever": [all_found],
    "bruised-and-confused": [falls("dic", 10, without="prothrombin-time-high ptt-high low-fibrinogen")],
    "shock-and-oozing": [all_found, itb_finds_in_turn],
    "lump-in-the-neck": [
        chance("hodgkin-lymphoma non-hodgkin-lymphoma", above=0.25),
        total("hodgkin-lymphoma non-hodgkin-lymphoma", 0.95, 1.05),
        chance("non-hodgkin-lymphoma", below=0.02, adding="biopsy-reed-sternberg"),
    ],
    "sore-throat": [
        chance("strep-throat", above=0.25, only="sore-throat fever red-throat tonsil-exudate"),
        chance("strep-throat", below=0.01),
    ],
    "rash-and-joints": [all_found, nothing_else],
    "headache-and-stiff-shoulders": [
        leads("polymyalgia-rheumatica", only="girdle-pain morning-stiffness"),
        chance("polymyalgia-rheumatica", below=0.02),
    ],
    "hot-knee": [leads("septic-arthritis", without="joint-urate joint-bacteria joint-pus")],
    "fever-after-travel": [
        rare,
        chance("malaria", above=0.95),
        chance("malaria", below=0.5, without="tropical-travel"),
    ],
    "hunters-ulcer": [rare, chance("tularemia", above=0.5, only="blood-culture-tularensis")],
    "winter-aches": [nonspecific, chance("influenza", above=0.9)],
    "household-headache": [rare, all_found, leads("migraine", without="better-away-from-home")],
    "worst-headache": [
        chance("viral-meningitis", above=0.2, only="headache nausea vomiting photophobia stiff-neck"),
        chance("viral-meningitis bacterial-meningitis", below=0.01),
    ],
    "unsteady-on-the-ward": [
        all_found,
        chance("wernicke-encephalopathy", below=0.1, without="nystagmus ophthalmoplegia confabulation"),
    ],
    "weak-legs": [nothing_else, chance("bacterial-enteritis", below=0.01)],
    "up-all-night": [chance("prostatic-hyperplasia", below=1e-300, sex="female")],
}

CLAIMS = {"chest-pain": CHEST_PAIN, "internal-medicine": INTERNAL_MEDICINE}


@pytest.mark.parametrize(
    ("name", "case_id"), [(name, case_id) for name in CLAIMS for case_id in CLAIMS[name]]
)
def test_the_diagnoses_lead_and_the_teaching_point_holds(load, name, case_id):
    kb = load(name)
    [case] = [case for case in kb.cases if case.id == case_id]
    assert set(posterior(kb, case).index[: len(case.diagnoses)]) == set(case.diagnoses)
    for claim in CLAIMS[name][case_id]:
        claim(kb, case)


@pytest.mark.parametrize("name", CLAIMS)
def test_no_case_lacks_a_claim(load, name):
    assert [case.id for case in load(name).cases] == [
        case_id for case_id, claims in CLAIMS[name].items() if claims
    ]


def test_the_three_methods_differ_on_the_opening_case(load):
    kb = load("internal-medicine")
    case = kb.cases[0]
    tb, itb, simulation = (qmr.diagnose(kb, case, method=method) for method in ("tb", "itb", "simulation"))
    assert tb.posterior[list(case.diagnoses)].max() < 0.2
    assert sorted(itb.ranking[list(case.diagnoses)]) == [2, 3]
    assert simulation.posterior[list(case.diagnoses)].min() > 0.8
