"""Moving to `api`."""

from cardhall.records.api import Hands as Hands
from cardhall.records.api import load_hands as load_hands
