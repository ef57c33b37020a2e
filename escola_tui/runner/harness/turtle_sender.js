// Sends the turtle's records: one by one at first, then in batches, and none once the drawing is too large.
"use strict";

const MOST_STROKES = 100_000;
// So many changes go at once, so that the stepper sees each in its turn. The rest go in batches.
const MOST_EAGER = 2000;
const BATCH = 500;

class RecordSender {
  changed = new Map(); // For each turtle that has changed since the last batch, what gives its looks.
  #send;
  #records = [];
  #numbers = 0;
  #strokes = 0;
  #eager = MOST_EAGER;
  #isFlushQueued = false;

  get isCut() {
    return this.#strokes > MOST_STROKES;
  }

  start(send) {
    this.#send = send;
  }

  // A new number, for a turtle or a mark.
  number() {
    return ++this.#numbers;
  }

  add(record, strokes = 1) {
    if (this.isCut) return;
    this.#strokes += strokes;
    this.#records.push(this.isCut ? ["note", "cut"] : record);
    this.sendIfDue();
  }

  sendIfDue() {
    // Nothing can be sent once an endless loop is killed, so the note that the drawing was cut goes at once.
    if (this.#eager-- > 0 || this.#records.length >= BATCH || this.isCut) return this.#flush();
    if (this.#isFlushQueued) return;
    this.#isFlushQueued = true;
    Promise.resolve().then(() => {
      this.#isFlushQueued = false;
      this.#flush();
    });
  }

  // Sends what is left, and starts counting again.
  finish() {
    this.#flush();
    [this.#strokes, this.#eager] = [0, MOST_EAGER];
  }

  #flush() {
    const [batch, send] = [this.#records, this.#send];
    if (!this.isCut) for (const [number, looks] of this.changed) batch.push(["turtle", number, ...looks()]);
    this.#records = [];
    this.changed.clear();
    if (batch.length) send("draw", batch);
  }
}

module.exports = { MOST_STROKES, sender: new RecordSender() };
