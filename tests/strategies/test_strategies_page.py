"""The example of docs/strategies.md, run as printed."""

import re
from pathlib import Path

from kaladont import solve
from kaladont.strategies.balancing import BridgeAware

PAGE = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text(encoding="utf-8")


def test_the_surcharge_keeps_the_way_to_a_key_full_of_loops(tmp_path):
    (table := tmp_path / "table.csv").write_text(re.search("```csv\n(.*?)```", PAGE, re.DOTALL)[1])
    result = solve(table, BridgeAware(candidates=1))
    assert [result.details[name] for name in ("plain", "surcharged", "stranded")] == [6, 10, 0]
    assert result.length == 10
    assert solve(table, BridgeAware(candidates=1, surcharge=0)).length == 6
