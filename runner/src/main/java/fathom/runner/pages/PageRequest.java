package fathom.runner.pages;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.Json;
import java.io.IOException;

/**
 * A request that the server has let in.
 *
 * @param id what stands for {@code {id}} in the route's template; empty if it has none
 * @param bytes the body; empty for a GET
 */
public record PageRequest(String id, byte[] bytes) {
  /** Reads the body as JSON. A body that does not fit the type is refused, with the reason. */
  public <T> T body(Class<T> type) throws ApiException {
    try {
      return Json.readRequest(bytes, type);
    } catch (IOException e) {
      throw new ApiException(ApiException.MALFORMED, String.valueOf(e.getMessage()));
    }
  }
}
