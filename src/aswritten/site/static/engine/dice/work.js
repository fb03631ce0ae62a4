// Counts operations against the limits, and shares them among several ways to one result. dice/joins.py is its twin.
aswritten.Work = class Work {
  static MOST_OPERATIONS = 400e6;
  static FIRST_ROOM = 600e3;
  static GROWTH = 2;
  static PATIENCE = 32;

  constructor(report = () => {}, room = Work.FIRST_ROOM) {
    Object.assign(this, { done: 0, room, report });
  }

  spend(cost, tooLarge, room = cost) {
    if (this.done + cost > Work.MOST_OPERATIONS) throw { tooLarge };
    if (room > this.room) throw { tooLarge, room };
    this.done += cost;
  }

  /** A way returns null if it turns out not to lead to the result. A part of another way has only that one's room. */
  firstToFinish(ways, isPart = true) {
    const [waiting, stops] = [[], []];
    let largest = { dice: 0, states: 0 };
    function* turns(work) {
      yield* ways;
      while (!isPart && waiting.length) {
        const next = waiting.sort((a, b) => a.turn - b.turn).shift();
        work.room = Work.GROWTH * next.room;
        yield next.way;
      }
    }
    for (const way of turns(this)) {
      try {
        const rows = way(this);
        if (rows) return rows;
      } catch (error) {
        if (!error.tooLarge) throw error;
        if (error.tooLarge.states > largest.states) largest = error.tooLarge;
        const stop = JSON.stringify(error);
        if (error.room) waiting.push({ way, room: error.room, turn: error.room * Work.PATIENCE ** stops.filter((each) => each === stop).length });
        stops.push(stop);
      }
    }
    throw { tooLarge: largest, room: waiting.length ? Math.min(...waiting.map(({ room }) => room)) : 0 };
  }
};
