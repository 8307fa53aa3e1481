package fathom.cli;

import fathom.protocol.api.JobStatus;
import fathom.protocol.api.UserListing;
import fathom.report.progress.JobTable;
import fathom.report.text.TextFormat;
import fathom.runner.remote.CertificateAuthority;
import fathom.runner.remote.ClusterClient;
import fathom.transport.tls.ClusterUser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The commands that say who may use a cluster. Each returns its exit code. */
final class UserCommands {
  private UserCommands() {}

  static int credentials(ParsedArguments arguments) throws UsageException, IOException {
    Path directory = Path.of(arguments.operand("directory"));
    List<ClusterUser> users = new ArrayList<>();
    for (CliOption option : List.of(CliOption.USER, CliOption.ADMIN)) {
      for (String name : names(arguments, option)) {
        if (users.stream().anyMatch(user -> user.name().equalsIgnoreCase(name))) {
          throw new UsageException("the user " + name + " is named twice");
        }
        users.add(new ClusterUser(name, option == CliOption.ADMIN));
      }
    }
    if (users.isEmpty() || !CertificateAuthority.existsIn(directory)) {
      LocalCommands.list(CertificateAuthority.create(directory));
    }
    return users.isEmpty()
        ? 0
        : LocalCommands.list(CertificateAuthority.addUsers(directory, users));
  }

  static int users(ParsedArguments arguments) throws UsageException, IOException {
    arguments.requireNoOperand();
    List<String> restored = names(arguments, CliOption.RESTORE);
    List<String> revoked = names(arguments, CliOption.REVOKE);
    ClusterClient client = ClusterArguments.client(arguments);
    List<JobStatus> jobs = client.jobs().jobs();
    UserListing users = client.users();
    for (String name : restored) {
      users = client.setRevoked(name, false);
    }
    for (String name : revoked) {
      users = client.setRevoked(name, true);
      // The cluster knows a user only by its jobs, so it cannot tell a slip of the pen otherwise.
      if (jobs.stream().noneMatch(job -> job.owner().equalsIgnoreCase(name))) {
        System.err.println(TextFormat.line("No job is " + name + "'s, so check that name."));
      }
    }
    System.out.print(JobTable.renderUsers(users, jobs));
    return 0;
  }

  private static List<String> names(ParsedArguments arguments, CliOption option)
      throws UsageException {
    try {
      arguments.all(option).forEach(ClusterUser::checkName);
      return arguments.all(option);
    } catch (IllegalArgumentException e) {
      throw new UsageException(option.flag + ": " + e.getMessage());
    }
  }
}
