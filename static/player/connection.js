// Requests to the run's own address, repeated until the server itself answers.

const PATIENCE_MS = 20_000;
const LONGEST_WAIT_MS = 5000;

export const runAddress = location.pathname.replace(/\/withdraw$/, "");

/** The server understood the request and refused it, so sending it again is no use. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {number} attempt Waits longer after each, at random so that a crowd does not return at once. */
export function backOff(attempt) {
  return new Promise((resolve) => {
    setTimeout(resolve, Math.min(250 * 2 ** attempt, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2));
    addEventListener("online", resolve, { once: true });
  });
}

/**
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function post(path, body = {}) {
  for (let attempt = 0; ; attempt++) {
    const abandon = new AbortController();
    const timer = setTimeout(() => abandon.abort(), PATIENCE_MS);
    try {
      const response = await fetch(`${runAddress}/${path}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
        signal: abandon.signal,
      });
      // A proxy's or a hotel's page is not our JSON, and so is neither an answer nor a refusal.
      const reply = await response.json();
      if (response.ok && "ended" in reply) return reply;
      if ([400, 404, 409, 413].includes(response.status) && "error" in reply) {
        throw new Refusal(response.status, reply.error);
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
    } finally {
      clearTimeout(timer);
    }
    await backOff(attempt);
  }
}
