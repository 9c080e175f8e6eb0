"""The same case in pyAgrum and pgmpy, each by its best route."""

import logging
from time import perf_counter

import numpy as np


def pyagrum_posteriors(evidence):
    """The signed factorisation under LazyPropagation. Returns posteriors, and seconds of inference.

    Absent findings are folded into the priors for it, and diseases with no present finding are left out.
    """
    import pyagrum as gum

    network, observed = gum.BayesNet(), {}
    links = evidence.links.tocoo()
    diseases = np.unique(links.col)
    for disease in diseases:
        prior = evidence.folded_prior[disease]
        network.cpt(network.add(f"d{disease}", 2)).fillWith([1 - prior, prior])
    for finding, leak in enumerate(evidence.leak):
        network.cpt(network.add(f"f{finding}", 2)).fillWith([1, -(1 - leak)])
    for finding, disease, link in zip(links.row, links.col, links.data, strict=True):
        node = network.add(f"link{finding}_{disease}", 2)
        network.addArc(network.idFromName(f"f{finding}"), node)
        network.addArc(network.idFromName(f"d{disease}"), node)
        network.cpt(node).fillWith([0, 1, 0, 1, 0, 1, link, 1 - link])
        observed[node] = 1

    start = perf_counter()
    inference = gum.LazyPropagation(network)
    inference.setEvidence(observed)
    inference.setTargets({f"d{disease}" for disease in diseases})
    inference.makeInference()
    posterior = evidence.folded_prior.copy()
    posterior[diseases] = [inference.posterior(f"d{disease}")[1] for disease in diseases]
    return posterior, perf_counter() - start


def pgmpy_posteriors(evidence, samples):
    """Likelihood weighting, with each gate as a chain. Returns the posteriors and the seconds of sampling."""
    from pgmpy.factors.discrete import State, TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork
    from pgmpy.sampling import BayesianModelSampling

    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    diseases, links = np.unique(evidence.links.indices), evidence.links
    tables = [
        TabularCPD(f"d{it}", 2, [[1 - evidence.folded_prior[it]], [evidence.folded_prior[it]]])
        for it in diseases
    ]
    observed = []
    for finding, leak in enumerate(evidence.leak):
        tables.append(TabularCPD(last := f"leak{finding}", 2, [[1 - leak], [leak]]))
        for at in range(links.indptr[finding], links.indptr[finding + 1]):
            on = np.array([0, links.data[at], 1, 1])
            tables.append(TabularCPD(f"link{at}", 2, [1 - on, on], [last, f"d{links.indices[at]}"], [2, 2]))
            last = f"link{at}"
        observed.append(State(last, 1))
    network = DiscreteBayesianNetwork([(parent, it.variable) for it in tables for parent in it.variables[1:]])
    network.add_cpds(*tables)
    sampler = BayesianModelSampling(network)

    start = perf_counter()
    drawn = sampler.likelihood_weighted_sample(observed, samples, seed=0, show_progress=False)
    elapsed = perf_counter() - start
    posterior, weight = evidence.folded_prior.copy(), drawn["_weight"].to_numpy()
    if weight.any():  # otherwise no sample fitted the case, and it has learnt nothing
        posterior[diseases] = weight @ drawn[[f"d{it}" for it in diseases]].to_numpy(float) / weight.sum()
    return posterior, elapsed
