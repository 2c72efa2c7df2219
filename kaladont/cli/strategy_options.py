# FORWARD
from kaladont.cli.options import add_strategy_options as add_strategy_options
from kaladont.cli.options import strategy_options_from as strategy_options_from
