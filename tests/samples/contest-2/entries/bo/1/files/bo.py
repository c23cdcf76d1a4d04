def act(view):
    return view.legal[-1]
