"""Rewrites a history for the next request: results distilled once, old messages compacted rarely."""

from stillroom.history.arrivals import Annotate, Arrival
from stillroom.history.assembler import Assembler
from stillroom.history.conversation import History
from stillroom.history.cost import Bill, Prices

__all__ = ["Annotate", "Arrival", "Assembler", "Bill", "History", "Prices"]
