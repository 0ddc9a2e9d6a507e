"""Games that are fair by construction: no seat and no card can be better than another."""

import random

NAMES = ["Amber", "Birch", "Coral", "Dune", "Ember", "Fern", "Gale", "Heath", "Iris", "Jade"]


def market(names: list[str], players: int, rng: random.Random) -> str:
    """Each has a market of their own, in which every card gives a point for a coin."""
    costs = {name: rng.randint(1, 6) for name in names}
    cards = "\n".join(f"CARD {name} {{ cost = {n}  points = {n} }}" for name, n in costs.items())
    piles = "\n".join(f"PUBLIC DECK {name.lower()} {{ 150 {name} }}" for name in names)
    return f"""GAME Market
PLAYERS {players} {{ gold = 0  score = 0  turns = 0  PUBLIC DECK goods }}
{cards}
{piles}
RULES {{
  IF me.turns == 8 {{ HIGHEST this.score WINS }}
  TOGETHER {{
    CHOOSE {{ "Work" {{ ROLL 2 TO 5 AS pay }} "Gamble" {{ ROLL 1 TO 6 AS pay }} }}
    me.gold += pay
  }}
  FOR EVERYONE {{
    me.turns += 1
    REPEAT 3 {{
      CHOOSE {{
        SELECT DECK AS pile WHERE this.owner == null AND this.top.cost <= me.gold {{
          me.gold -= pile.top.cost  me.score += pile.top.points  DEAL 1 FROM pile TO me.goods
        }}
        "Save" {{ }}
      }}
    }}
  }}
  IF me.turns == 8 {{ FOR EVERYONE {{ me.score += me.gold }} }}
}}"""


def sets_of(names: list[str]) -> tuple[str, str]:
    """The cards, and the score of one who has sets of them."""
    cards = "\n".join(f"CARD {name}" for name in names)
    stock = "  ".join(f"12 {name}" for name in names)
    score = " + ".join(f"COUNT({it} IN p.kept) * COUNT({it} IN p.kept)" for it in names)
    return f"{cards}\nPRIVATE DECK stock {{ {stock} }}", f"DEFINE sets(p) = {score}"


def draft(names: list[str], players: int, rng: random.Random) -> str:
    """All keep a card at once and pass the rest on, and every kind scores alike."""
    cards, score = sets_of(names)
    return f"""GAME Draft
PLAYERS {players} {{ PROTECTED DECK hand  PRIVATE DECK tray  PUBLIC DECK kept }}
{cards}
{score}
SETUP {{ SHUFFLE stock  FOR EVERYONE {{ DEAL {rng.randint(7, 11)} FROM stock TO me.hand }} }}
RULES {{
  TOGETHER {{ SELECT CARD AS c IN me.hand  MOVE CARD c TO me.kept }}
  FOR EVERYONE {{ DEAL ALL FROM me.hand TO me.next.tray }}
  FOR EVERYONE {{ DEAL ALL FROM me.tray TO me.hand }}
  IF me.hand.cardCount == 0 {{ HIGHEST sets(this) WINS }}
}}"""


def deal(names: list[str], players: int, rng: random.Random) -> str:
    """All are dealt a card and keep one of their hand, and every kind scores alike."""
    cards, score = sets_of(names)
    return f"""GAME Deal
PLAYERS {players} {{ PROTECTED DECK hand  PUBLIC DECK kept }}
{cards}
{score}
SETUP {{ SHUFFLE stock  FOR EVERYONE {{ DEAL 3 FROM stock TO me.hand }} }}
RULES {{
  FOR EVERYONE {{ DEAL 1 FROM stock TO me.hand }}
  TOGETHER {{ SELECT CARD AS c IN me.hand  MOVE CARD c TO me.kept }}
  IF me.kept.cardCount == {rng.randint(5, 9)} {{ HIGHEST sets(this) WINS }}
}}"""


def row(names: list[str], players: int, rng: random.Random) -> str:
    """A die picks who starts, and then each takes from a row, in which every kind scores alike."""
    cards, score = sets_of(names)
    return f"""GAME Row
PLAYERS {players} {{ PUBLIC DECK kept }}
PUBLIC DECK row
{cards}
{score}
begun = false
SETUP {{ SHUFFLE stock  DEAL {rng.randint(3, 5)} FROM stock TO row }}
RULES {{
  IF NOT begun {{ begun = true  ROLL 1 TO playerCount AS first  NEXT TURN NTH(first, PLAYER) }}
  IF me.kept.cardCount == {rng.randint(6, 10)} {{ HIGHEST sets(this) WINS }}
  SELECT CARD AS c IN row
  MOVE CARD c TO me.kept
  DEAL 1 FROM stock TO row
  END TURN
}}"""


KINDS = [market, draft, deal, row]


def game(number: int) -> str:
    rng = random.Random(number)
    return KINDS[number % len(KINDS)](NAMES[: rng.randint(4, 10)], rng.randint(2, 3), rng)
