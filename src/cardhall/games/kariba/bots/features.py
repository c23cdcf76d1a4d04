"""What a network is told of a Kariba position, where a chase takes some working out."""

from cardhall.games.kariba.bots.move_effects import outlook
from cardhall.games.kariba.rules import DECK_SIZE, HERD, KINDS, ungroup
from cardhall.jit.compiler import Record, compiled, widen
from cardhall.search.learning.notes import POSITION, note

_STANDING, _ANIMAL, _MOVE = 0, 1, 1 + KINDS  # groups


@compiled(_nrt=False)
def describe(state: Record, notes: Record) -> None:
    seat, seats, pile = widen(state.turn), widen(state.seats), DECK_SIZE - state.drawn
    rival = least_held = most_taken = 0
    for other in range(seats):
        rival = max(rival, state.scores[other] * (other != seat))
        least_held = min(least_held, state.hand_sizes[other] - 8 * (other != seat))
    for move in range(state.move_count):
        animal, count = ungroup(state.moves[move])
        after, held = outlook(state, state.moves[move]), state.hands[seat, animal]
        present, unseen = state.field[animal] + count, state.unplayed[animal] - held
        most_taken = max(most_taken, after.taken)
        of_move = (
            animal + 8 * (present >= HERD),
            count + 5 * (pile < count) + 5 * (pile == 0 and count == state.hand_sizes[seat]),
            after.taken,
            int(3 * after.worst_threat),
            int(2 * after.all_threats),
            after.follow_up,
            int(6 * after.draws_to),
            after.herds + 5 * after.pairs,
            present,
            unseen,
            min(held - count, 3) + 4 * min(present, 3),
        )
        note(notes, move, _MOVE, of_move)
    for animal in range(KINDS):
        present, held = state.field[animal], state.hands[seat, animal]
        unseen = state.unplayed[animal] - held
        of_animal = (min(present, 3) + 4 * min(held, 3), (present + 1) // 2 + 5 * min(unseen, 2))
        note(notes, POSITION, _ANIMAL + animal, of_animal)
    lead = state.scores[seat] - rival
    standing = (
        lead + 8,
        lead // 3 + 8,
        lead + most_taken + 6,
        pile,
        pile // 4,
        seats + 3 * (pile // seats % 2),
        state.hand_sizes[seat],
        least_held + 8,
        most_taken,
    )
    note(notes, POSITION, _STANDING, standing)
