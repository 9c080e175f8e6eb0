"""How the inner loops of ``exact`` and ``mcmc`` are compiled."""

from numba import njit

kernel = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
