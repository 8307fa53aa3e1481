package fathom.worker.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.protocol.api.Admission;
import fathom.protocol.api.JoinRequest;
import fathom.protocol.api.Json;
import fathom.transport.http.ApiConnection;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.time.Duration;

/** The HTTP request by which a worker joins, and which stays open for as long as it is a member. */
record MembershipRequest(
    String name, String contact, Duration suspectAfter, boolean isOver, BufferedReader stream) {
  static final String DISMISSED = "the coordinator has let this worker go";

  /** The reason after which the worker does not join again. */
  static final String OVER = "the check has ended";

  /** The coordinator sends a line four times a second. */
  private static final int SILENCE_MILLIS = 60_000;

  static MembershipRequest open(ApiConnection connection, JoinRequest worker) throws IOException {
    HttpURLConnection request = connection.prepare("POST", "/v1/workers");
    request.setReadTimeout(SILENCE_MILLIS);
    var stream = new BufferedReader(new InputStreamReader(connection.send(request, worker), UTF_8));
    String line = stream.readLine();
    if (line == null) {
      throw new EOFException("the coordinator has hung up");
    }
    Admission admission = connection.parse(line, Admission.class);
    return new MembershipRequest(
        worker.name(),
        String.valueOf(admission.contact()),
        Duration.ofMillis(admission.patienceMillis()),
        admission.isOver(),
        stream);
  }

  /**
   * Waits until the membership ends, and says why.
   *
   * @param startSide runs each time that the coordinator asks for the side process
   */
  String awaitEnd(Runnable startSide) {
    try {
      for (String line; (line = stream.readLine()) != null; ) {
        if (!line.isEmpty()) {
          Admission next = Json.read(line, Admission.class);
          if (!next.wantsSide()) {
            return next.isOver() ? OVER : String.valueOf(next.error());
          }
          startSide.run();
        }
      }
      return DISMISSED;
    } catch (IOException e) {
      return "the coordinator is out of reach";
    }
  }
}
