import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import dask.bag
import pytest
from distributed import Client

from hayrake import Matcher

TEXTS = ["ushers", "he " * 200_000, ""]


@pytest.fixture(scope="module")
def matcher():
    matcher = Matcher(["he", "she", "hers"], labels=["a", "b", "c"], threads=2)
    matcher._tuned(2, 100).count(TEXTS[1])  # so that there are threads for `fork` to lose
    return matcher


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_a_forked_child_uses_its_parents_matcher(matcher):
    def check():
        assert matcher._tuned(2, 100).count(TEXTS[1]) == 200_000

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.filterwarnings("ignore:.*fork.*")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_matchers_and_matches_travel_between_processes(matcher, method):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(matcher.find_all, TEXTS, timeout=60)) == list(map(matcher.find_all, TEXTS))
        assert pool.submit(matcher.find, "she").result(60).end == 3


def test_dask_workers(matcher):
    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
        texts = dask.bag.from_sequence(TEXTS, npartitions=2)
        assert (
            texts.map(matcher.count).compute() == texts.map_partitions(matcher.count_rows).compute() == [3, 200_000, 0]
        )
        assert client.submit(Matcher.find_all, client.scatter(matcher), "she").result() == matcher.find_all("she")
