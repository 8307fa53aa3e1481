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

/** A worker's place in a cluster: a request that stays open for as long as it is a member. */
record MembershipRequest(
    String name, String contact, Duration patience, boolean isOver, BufferedReader stream) {
  /** Why a seat is lost for good. */
  static final String OVER = "the check has ended";

  /** The coordinator sends a line four times a second. */
  private static final int SILENCE_MILLIS = 60_000;

  static MembershipRequest take(ApiConnection connection, JoinRequest applicant)
      throws IOException {
    HttpURLConnection request = connection.prepare("POST", "/v1/workers");
    request.setReadTimeout(SILENCE_MILLIS);
    var stream =
        new BufferedReader(new InputStreamReader(connection.send(request, applicant), UTF_8));
    String line = stream.readLine();
    if (line == null) {
      throw new EOFException("the coordinator has hung up");
    }
    Admission admission = connection.parse(line, Admission.class);
    return new MembershipRequest(
        applicant.name(),
        String.valueOf(admission.contact()),
        Duration.ofMillis(admission.patienceMillis()),
        admission.isOver(),
        stream);
  }

  /** Waits until the seat is lost, and says why. */
  String awaitLoss() {
    try {
      for (String line; (line = stream.readLine()) != null; ) {
        if (!line.isEmpty()) {
          Admission last = Json.read(line, Admission.class);
          return last.isOver() ? OVER : String.valueOf(last.error());
        }
      }
      return "the coordinator has let this worker go";
    } catch (IOException e) {
      return "the coordinator is out of reach";
    }
  }
}
