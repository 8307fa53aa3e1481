package fathom.coordinator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.Json;
import fathom.storage.AppendOnlyLog;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The users who are shut out. Each change adds the whole list to a log in every place that holds
 * the cluster's jobs, so a coordinator that finds the jobs also finds the list. Until it has read
 * them all, it lets no named user in.
 */
public final class RevokedUsers {
  private static final int FORMAT = 1;
  private static final AppendOnlyLog LOG = new AppendOnlyLog("revoked", 9, ".json");

  private final List<String> locations;
  private volatile @Nullable List<String> names;
  private long lastNumber;

  private record Entry(int format, List<String> users) {}

  /** Takes the locations of stores, and reads nothing yet. */
  public RevokedUsers(List<String> locations) {
    this.locations = locations;
  }

  boolean contains(String name) throws ApiException {
    return names().contains(name.toLowerCase(Locale.ROOT));
  }

  /** In lower case, and sorted. */
  List<String> names() throws ApiException {
    List<String> known = names;
    return known != null ? known : load();
  }

  private synchronized List<String> load() throws ApiException {
    List<String> latest = names;
    if (latest != null) {
      return latest;
    }
    latest = List.of();
    lastNumber = 0;
    for (String location : locations) {
      try (Store store = Stores.at(location)) {
        long number = LOG.numbers(store).stream().reduce(0L, Math::max);
        if (number > lastNumber) {
          latest = read(store, LOG.nameOf(number));
          lastNumber = number;
        }
      } catch (IOException e) {
        throw new ApiException(
            ApiException.UNAVAILABLE,
            "cannot read the revoked users in " + location + ": " + Store.reason(e));
      }
    }
    names = latest;
    return latest;
  }

  private static List<String> read(Store store, String file) throws IOException {
    String text = new String(store.read(file), UTF_8);
    try {
      Entry entry = Json.read(text, Entry.class);
      if (entry.format() == FORMAT && Json.has(text, "users")) {
        return entry.users();
      }
    } catch (IOException | RuntimeException damaged) {
      // It is refused below.
    }
    throw new IOException(file + " is damaged, or from a later version of Fathom");
  }

  /** The change holds from now on, even if it cannot be saved. */
  synchronized void set(String name, boolean isRevoked) throws ApiException {
    SortedSet<String> next = new TreeSet<>(names());
    if (isRevoked) {
      next.add(name.toLowerCase(Locale.ROOT));
    } else {
      next.remove(name.toLowerCase(Locale.ROOT));
    }
    var entry = new Entry(FORMAT, List.copyOf(next));
    names = entry.users();
    long previous = lastNumber++;
    for (String location : locations) {
      try (Store store = Stores.at(location)) {
        if (!LOG.append(store, previous, Json.write(entry).getBytes(UTF_8))) {
          throw new IOException("another coordinator has written there");
        }
      } catch (IOException e) {
        throw new ApiException(
            ApiException.FAULT,
            "the change holds, but may not outlive this coordinator: cannot save it in %s: %s"
                .formatted(location, Store.reason(e)));
      }
    }
  }
}
