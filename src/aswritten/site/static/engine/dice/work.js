// Counts operations against the limits, and shares them among several ways to one result. dice/joins.py is its twin.
aswritten.Work = class Work {
  static MOST_OPERATIONS = 400e6;
  static FIRST_ROOM = 600e3;
  static GROWTH = 2;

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
    const [waiting, largest] = [[], []];
    function* turns(work) {
      let at = 0;
      for (const way of ways) yield { at: at++, way };
      while (!isPart && waiting.length) {
        const next = waiting.sort((a, b) => a.room - b.room).shift();
        work.room = Work.GROWTH * next.room;
        yield next;
      }
    }
    for (const { at, way } of turns(this)) {
      try {
        const rows = way(this);
        if (rows) return rows;
      } catch (error) {
        if (!error.tooLarge) throw error;
        largest[at] = error.tooLarge;
        if (error.room) waiting.push({ at, way, room: error.room });
      }
    }
    throw { tooLarge: largest.find(Boolean), room: waiting.length ? Math.min(...waiting.map(({ room }) => room)) : 0 };
  }
};
