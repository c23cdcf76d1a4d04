"""Join poker_rl_server.py, and always check or call: python examples/poker_rl_limper.py [PORT]"""

import sys

from cardhall.compat.poker_rl import LimpAgent

agent = LimpAgent(port=int(sys.argv[1]) if len(sys.argv) > 1 else 5555)
agent.play_game()
agent.close_connection()
