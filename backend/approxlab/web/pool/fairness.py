"""Which job has the best claim to a core. The order follows the processor time that has really been used.

It is least-attained-service scheduling. Each job has a handicap in seconds, and the lowest goes first.
"""

import math
from collections import Counter
from collections.abc import Container, Hashable, Iterator, Sequence

from approxlab.web.pool.job import Job, Priority

# The constants down to `TURN_OF_THE_OVERDUE` are in seconds, and are empirical.
# Most fits take less than this. Only the time that a job uses beyond it adds to its handicap.
FIRST_TURN = 0.15
# A job's own time adds no more to its handicap beyond this, so long jobs share the cores by their clients' debts.
LONG = 1.0
# A client's debt is the processor time that it has used lately. It halves in this time, as does the presumed length of
# a kind of work.
HALF_LIFE = 10.0
# A debt up to this is no handicap. A client that asks for a fit every two seconds stays below it.
FORGIVEN_DEBT = 0.4
# A job is presumed to be as long as the last of its kind, up to this.
MOST_EXPECTED = 0.3
# Each priority starts with this handicap. Spare-time work can fill every idle moment, so it goes even after a fit of
# several seconds whose client is in debt.
HANDICAPS: dict[Priority, float] = {
    "foreground": 0.0,
    "background": 0.25,
    "deferrable": 0.0,
    "spare": 2.5,
    "prefetch": 1e6,
}
# Error curves and training get this handicap, so they go after fits, even those in the background.
BULK = 0.4
# A job gets this handicap for each earlier job of its client, so a second job goes after the others' first.
PER_EARLIER_JOB = 0.06
# A job gets this handicap for each fit from its address. Clients who share an address all get the same.
PER_NEIGHBOUR = 0.005
# A new connection's job gets this handicap, so a flood of them starts after the clients that were there.
NEW_CLIENT = 0.2
# A job that has begun gets this advantage, so it is not paused for one with a barely better claim.
HEAD_START = 0.05
# A fit that has waited for `OVERDUE` goes first for a turn in each round, so that shorter ones cannot starve it.
OVERDUE, ROUND, TURN_OF_THE_OVERDUE = 1.0, 0.2, 0.05

# At most this many clients and kinds of work are remembered, which bounds the memory.
REMEMBERED = 10_000


class _Fading:
    """Amounts that halve with each half-life. Only the newest are kept."""

    def __init__(self) -> None:
        self._amounts: dict[Hashable, tuple[float, float]] = {}

    def get(self, key: Hashable, now: float) -> float:
        amount, since = self._amounts.get(key, (0.0, now))
        return float(amount * 0.5 ** ((now - since) / HALF_LIFE))

    def set(self, key: Hashable, amount: float, now: float) -> None:
        self._amounts.pop(key, None)
        self._amounts[key] = amount, now
        if len(self._amounts) > REMEMBERED:
            del self._amounts[next(iter(self._amounts))]


class Fairness:
    def __init__(self) -> None:
        self._debts, self._lengths = _Fading(), _Fading()

    def charge(self, job: Job, seconds: float, now: float, finished: bool = False) -> None:
        job.used += seconds
        self._debts.set(_account(job), self._debts.get(_account(job), now) + _each(job, seconds), now)
        if job.work.kind is not None and (finished or job.used > FIRST_TURN):
            self._lengths.set(job.work.kind, min(job.used, MOST_EXPECTED), now)

    def length(self, job: Job, now: float) -> float:
        """The processor time that the job is known or presumed to need."""
        return max(job.used, self._lengths.get(job.work.kind, now))

    def is_quick(self, job: Job, now: float) -> bool:
        """Whether someone is looking at it, and nothing says that it is long."""
        return not job.is_bulk and _each(job, self.length(job, now)) <= FIRST_TURN

    def ranked(self, jobs: Sequence[Job], begun: Container[Job], now: float) -> list[Job]:
        """From the best claim to the worst. `jobs` are in order of arrival."""
        of_client = Counter[Hashable]()
        at_address = Counter(job.demand.lead.address for job in jobs if not job.is_bulk)
        handicaps = {}
        for job in jobs:
            lead, account = job.demand.lead, _account(job)
            handicaps[job] = (
                HANDICAPS[lead.priority]
                + BULK * job.work.is_bulk
                + max(0.0, min(_each(job, self.length(job, now)), LONG) - FIRST_TURN)
                + max(0.0, self._debts.get(account, now) - FORGIVEN_DEBT)
                + PER_EARLIER_JOB * of_client[account]
                + PER_NEIGHBOUR * at_address[lead.address]
                + (-HEAD_START if job in begun else NEW_CLIENT * (lead.is_new and len(job.demand.askers) == 1))
            )
            of_client[account] += 1
        if now % ROUND < TURN_OF_THE_OVERDUE and (overdue := next(self._overdue(jobs, now), None)):
            handicaps[overdue] = -math.inf
        return sorted(handicaps, key=handicaps.__getitem__)

    def _overdue(self, jobs: Sequence[Job], now: float) -> Iterator[Job]:
        for job in jobs:
            in_debt = self._debts.get(_account(job), now) > FORGIVEN_DEBT
            if now - job.arrival > OVERDUE and job.used < LONG and not job.is_bulk and not in_debt:
                yield job


def _account(job: Job) -> Hashable:
    """A client's error curves and prefetches do not count against its fits."""
    return job.demand.lead.client, job.priority, job.is_bulk


def _each(job: Job, seconds: float) -> float:
    """Those who wait for one result share its cost."""
    return seconds / max(1, len(job.demand.askers))
