import { and, PropertyFilter } from '@google-cloud/datastore';

/** @import { Datastore, Key } from '@google-cloud/datastore' */

/**
 * @typedef {object} Task
 * @property {string} title
 * @property {string} owner
 * @property {number} priority
 * @property {Date} due
 * @property {string[]} tags
 * @property {boolean} done
 */

/** One team's tasks, stored under the team's key. */
export class Board {
  /**
   * @param {Datastore} datastore
   * @param {string} team
   */
  constructor(datastore, team) {
    this.datastore = datastore;
    this.team = team;
  }

  /**
   * @param {Omit<Task, 'done'>} task
   * @returns {Promise<Key>}
   */
  async add(task) {
    const key = this.datastore.key(['Team', this.team, 'Task']);
    await this.datastore.insert({
      key,
      data: { ...task, done: false },
      excludeFromIndexes: ['title'],
    });
    return key;
  }

  /**
   * Resolves to false if the task was done already.
   * @param {Key} key
   * @returns {Promise<boolean>}
   */
  async finish(key) {
    const transaction = this.datastore.transaction();
    const [task] = await transaction.get(key);
    if (task.done) {
      await transaction.rollback();
      return false;
    }
    transaction.update({ key, data: { ...task, done: true }, excludeFromIndexes: ['title'] });
    await transaction.commit();
    return true;
  }

  /**
   * Someone's open tasks, the most urgent first.
   * @param {string} owner
   * @returns {Promise<Task[]>}
   */
  async openTasksOf(owner) {
    const mine = and([
      new PropertyFilter('owner', '=', owner),
      new PropertyFilter('done', '=', false),
    ]);
    const [tasks] = await this.#tasks().filter(mine).order('priority', { descending: true }).run();
    return tasks;
  }

  /**
   * The tasks with a tag that are due before a date, the earliest first.
   * @param {string} tag
   * @param {Date} date
   * @returns {Promise<Task[]>}
   */
  async dueBefore(tag, date) {
    const due = and([new PropertyFilter('tags', '=', tag), new PropertyFilter('due', '<', date)]);
    const [tasks] = await this.#tasks().filter(due).order('due').run();
    return tasks;
  }

  /**
   * The finished tasks, the latest first. No test calls this, but `dowser check` sees its query.
   * @returns {Promise<Task[]>}
   */
  async archive() {
    const done = new PropertyFilter('done', '=', true);
    const [tasks] = await this.#tasks().filter(done).order('due', { descending: true }).run();
    return tasks;
  }

  #tasks() {
    return this.datastore.createQuery('Task').hasAncestor(this.datastore.key(['Team', this.team]));
  }
}
