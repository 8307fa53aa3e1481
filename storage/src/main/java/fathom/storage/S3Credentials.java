package fathom.storage;

import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.profiles.Profile;

/**
 * The SDK's usual credentials, which are looked for afresh after a failure. So a job that is held
 * for an ended session goes on once its user has signed in again.
 */
final class S3Credentials implements AwsCredentialsProvider, AutoCloseable {
  private @Nullable DefaultCredentialsProvider chain;

  @Override
  public synchronized AwsCredentials resolveCredentials() {
    if (chain == null) {
      chain = DefaultCredentialsProvider.builder().build();
    }
    try {
      return chain.resolveCredentials();
    } catch (RuntimeException e) {
      close();
      return S3Settings.profile()
          .filter(S3Credentials::isSingleSignOn)
          .map(profile -> signOn(profile.name()))
          .orElseThrow(() -> SdkClientException.create(e.getMessage(), e));
    }
  }

  /** Asks the profile alone, since the chain hides its fault among those of five other places. */
  private static AwsCredentials signOn(String profile) {
    try (var alone = ProfileCredentialsProvider.create(profile)) {
      return alone.resolveCredentials();
    } catch (RuntimeException e) {
      throw SdkClientException.create(
          "the single-sign-on profile '%s' gives no credentials (%s): run 'aws sso login --profile %s'"
              .formatted(profile, e.getMessage(), profile),
          e);
    }
  }

  private static boolean isSingleSignOn(Profile profile) {
    return profile.properties().keySet().stream().anyMatch(key -> key.startsWith("sso_"));
  }

  @Override
  public synchronized void close() {
    if (chain != null) {
      chain.close();
      chain = null;
    }
  }
}
