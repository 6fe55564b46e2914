"""Which job has the best claim to a core. Nothing is guessed from a request: the order follows the time really used.

It is a form of least-attained-service scheduling. Each job has a handicap in seconds, and the lowest goes first.
"""

from collections import Counter
from collections.abc import Container, Hashable, Iterable

from cachetools import LRUCache

from approxlab.web.pool.job import Job, Priority

# All in seconds, and all empirical.
FIRST_TURN = 0.12  # Most fits take less. Only the time after this, the overtime, counts against a job or its client.
MOST_OVERTIME = 1.0  # Beyond this a job's own overtime no longer counts, so long jobs share by their clients' debts.
HALF_LIFE = 10.0  # Of a client's debt, and of what is known of a kind of work.
FORGIVEN_DEBT = 0.3
MOST_EXPECTED = 0.3  # A job is presumed to be as long as the last of its kind, up to this.
HANDICAPS: dict[Priority, float] = {"foreground": 0.0, "background": 0.5, "prefetch": 1e6}
PER_EARLIER_JOB = 0.06  # A client's second job goes after the others' first.
NEW_CLIENT = 0.01  # A flood of new connections goes after the clients that were there.
HEAD_START = 0.05  # A job that has begun is not paused for one with a barely better claim.

REMEMBERED = 10_000  # Empirical: clients, and kinds of work.


class _Fading:
    """Amounts that halve with each half-life."""

    def __init__(self) -> None:
        self._amounts = LRUCache[Hashable, tuple[float, float]](REMEMBERED)

    def get(self, key: Hashable, now: float) -> float:
        amount, since = self._amounts.get(key, (0.0, now))
        return float(amount * 0.5 ** ((now - since) / HALF_LIFE))

    def set(self, key: Hashable, amount: float, now: float) -> None:
        self._amounts[key] = amount, now


class Fairness:
    def __init__(self) -> None:
        self._debts, self._lengths = _Fading(), _Fading()

    def charge(self, job: Job, seconds: float, now: float, finished: bool = False) -> None:
        before = _overtime(job, job.used)
        job.used += seconds
        if overtime := _overtime(job, job.used) - before:
            self._debts.set(_account(job), self._debts.get(_account(job), now) + overtime, now)
        if job.work.kind is not None and (finished or overtime):
            self._lengths.set(job.work.kind, min(job.used, MOST_EXPECTED), now)

    def length(self, job: Job, now: float) -> float:
        """The processor time that the job is known or presumed to need."""
        return max(job.used, self._lengths.get(job.work.kind, now))

    def is_quick(self, job: Job, now: float) -> bool:
        """Whether someone is looking at it, and nothing says that it is long."""
        return job.priority == "foreground" and not _overtime(job, self.length(job, now))

    def ranked(self, jobs: Iterable[Job], begun: Container[Job], now: float) -> list[Job]:
        """From the best claim to the worst. `jobs` are in order of arrival. Among equals, addresses alternate."""
        of_client, at_address = Counter[Hashable](), Counter[str]()
        claims = {}
        for job in jobs:
            lead, account = job.demand.lead, _account(job)
            handicap = (
                HANDICAPS[lead.priority]
                + min(_overtime(job, self.length(job, now)), MOST_OVERTIME)
                + max(0.0, self._debts.get(account, now) - FORGIVEN_DEBT)
                + PER_EARLIER_JOB * of_client[account]
                + NEW_CLIENT * lead.is_new
                - HEAD_START * (job in begun)
            )
            claims[job] = handicap, at_address[lead.address]
            of_client[account] += 1
            at_address[lead.address] += 1
        return sorted(claims, key=claims.__getitem__)


def _account(job: Job) -> Hashable:
    """A client's error curves do not count against its fits."""
    return job.demand.lead.client, job.priority


def _overtime(job: Job, seconds: float) -> float:
    """A result that many wait for is worth a turn from each."""
    return max(0.0, seconds / max(1, len(job.demand.askers)) - FIRST_TURN)
