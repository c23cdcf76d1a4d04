"""Join poker_rl_server.py and play in the terminal: python examples/poker_rl_person.py [PORT]"""

import sys

from cardhall.compat.poker_rl import Client

client = Client(port=int(sys.argv[1]) if len(sys.argv) > 1 else 5555)
client.play_game()
client.close_connection()
