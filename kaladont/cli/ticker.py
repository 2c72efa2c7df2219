from kaladont.cli.output import Ticker, ticking

__all__ = ["Ticker", "ticking"]
