// Calls the routes of the server that this page came from.

/** The server has refused a request. The status is 0 if it has not answered at all. */
export class RequestError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Returns the answer's JSON value, or its text if it is not JSON. */
export const get = (path, signal) => request(path, { signal });

export const post = (path, body = {}, signal) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

async function request(path, options) {
  let response;
  let text;
  try {
    response = await fetch(path, options);
    text = await response.text();
  } catch {
    throw new RequestError(0, "Fathom does not answer at this address");
  }
  if (!response.ok) throw new RequestError(response.status, text);
  return response.headers.get("Content-Type").includes("json") ? JSON.parse(text) : text;
}
