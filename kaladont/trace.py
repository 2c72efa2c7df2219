"""How a run's best value and bound moved over time."""

from time import perf_counter
from typing import NamedTuple

from kaladont.graph.weights import Amount

MOST_POINTS = 200


class Point(NamedTuple):
    """From this many seconds on, a chain of this value was known, and this bound."""

    seconds: float
    value: Amount | None  # None before the first chain
    bound: Amount | None


class Trace:
    """Records each improvement of the value or the bound, from the moment that it is made."""

    def __init__(self) -> None:
        self._began = perf_counter()
        self._points: list[Point] = []

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began

    def note(self, value: Amount | None, bound: Amount | None) -> None:
        """Add a point, if the value is higher or the bound lower than before."""
        last = self._points[-1] if self._points else Point(0, None, None)
        value = max((v for v in (value, last.value) if v is not None), default=None)
        bound = min((b for b in (bound, last.bound) if b is not None), default=None)
        if (value, bound) != (last.value, last.bound):
            self._points.append(Point(round(self.seconds, 4), value, bound))

    def finish(self, value: Amount | None, bound: Amount | None) -> tuple[Point, ...]:
        """Return at most `MOST_POINTS` points that end in a validated value and bound.

        A strategy's own reports are not validated, so those that claim more are dropped. Thinning
        takes points evenly, and keeps those at which the first and the best chain were found.
        """
        reported, self._points = self._points, []
        for point in reported:
            value_holds = point.value is None or (value is not None and point.value <= value)
            bound_holds = point.bound is None or (bound is not None and point.bound >= bound)
            if value_holds and bound_holds:
                self._points.append(point)
        self.note(value, bound)

        points = self._points
        if len(points) <= MOST_POINTS:
            return tuple(points)
        first = next((at for at, point in enumerate(points) if point.value is not None), 0)
        best = next(at for at, point in enumerate(points) if point.value == value)
        even = MOST_POINTS - 2
        kept = {first, best, *(n * (len(points) - 1) // (even - 1) for n in range(even))}
        return tuple(points[at] for at in sorted(kept))
