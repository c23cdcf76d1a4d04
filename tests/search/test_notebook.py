from support import ROOT, needs

PLAY_TO_THE_END = """
table.ask.click()
assert "simulations favour" in table.advice.value and "<details" in table.advice.value
for _ in range(32):
    if table.moves.children:
        table.moves.children[-1].click()
assert table.state.over and table.ask.disabled
assert any(words in table.board.value for words in ("You win", "search wins", "A tie"))
table.again.click()
assert len(table.moves.children) == 5
"""


def test_the_notebook_runs_and_its_buttons_play_a_game():
    nbclient, nbformat = needs("nbclient"), needs("nbformat")
    needs("ipywidgets")
    notebook = nbformat.read(ROOT / "examples" / "kariba.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PLAY_TO_THE_END))
    client = nbclient.NotebookClient(notebook, timeout=400, startup_timeout=200)
    client.km = client.create_kernel_manager()
    client.km.ip = "127.0.0.1"
    client.execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("text/html" in output.get("data", ()) for output in outputs) == 5
