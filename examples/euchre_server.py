"""Two people as partners on a euchre server, against two bots.

python examples/euchre_server.py [PORT]
euchre-webconsole --name Ann    (in a second terminal; add --server-port PORT if you gave one)
euchre-webconsole --name Bo     (in a third)
"""

import sys

from cardhall.compat import euchre

port = int(sys.argv[1]) if sys.argv[1:] else 6000
server = euchre.GameServer("127.0.0.1", port, player_count=2)
print(server.wait())
