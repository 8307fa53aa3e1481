package fathom.coordinator;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The workers that a job can reach, in the order in which they joined. */
final class WorkerRoster {
  private final Map<String, JobEvent.Joined> members = new LinkedHashMap<>();
  private final Set<String> leaving = new HashSet<>();

  /** Those that have been in an epoch, and have not been told to finish since. */
  private final Set<String> engaged = new LinkedHashSet<>();

  void add(JobEvent.Joined member) {
    members.put(member.worker(), member);
  }

  /** Says whether it was a member. */
  boolean remove(String worker) {
    leaving.remove(worker);
    engaged.remove(worker);
    return members.remove(worker) != null;
  }

  boolean contains(String worker) {
    return members.containsKey(worker);
  }

  void markLeaving(String worker) {
    if (contains(worker)) {
      leaving.add(worker);
    }
  }

  boolean isLeaving(String worker) {
    return leaving.contains(worker);
  }

  boolean hasLeavers() {
    return !leaving.isEmpty();
  }

  void engage(List<String> workers) {
    engaged.addAll(workers);
  }

  void disengage(String worker) {
    engaged.remove(worker);
  }

  List<String> engaged() {
    return List.copyOf(engaged);
  }

  int size() {
    return members.size();
  }

  /** The first so many. */
  List<JobEvent.Joined> first(int most) {
    return new ArrayList<>(members.values()).subList(0, Math.min(most, members.size()));
  }
}
