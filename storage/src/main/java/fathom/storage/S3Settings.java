package fathom.storage;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * How to reach S3, from the places in which AWS's tools look.
 *
 * @param endpoint null for AWS's own
 * @param caBundle a PEM file of authorities to trust beside the JVM's; null if there is none
 */
record S3Settings(@Nullable URI endpoint, Region region, @Nullable Path caBundle) {
  private static final Pattern AWS_HOST = Pattern.compile(".*\\.(amazonaws\\.com(\\.cn)?|aws)");

  /** Reads the environment and the profile. It sends nothing to S3. */
  static S3Settings find() throws IOException {
    // Only a client can say which of the SDK's many places for an endpoint has one.
    try (S3Client plain =
        S3Client.builder()
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .credentialsProvider(AnonymousCredentialsProvider.create())
            .region(Region.US_EAST_1)
            .build()) {
      URI endpoint = plain.serviceClientConfiguration().endpointOverride().orElse(null);
      // The SDK for Java has no such setting of its own.
      Optional<String> caBundle =
          Optional.ofNullable(System.getProperty("aws.caBundle", System.getenv("AWS_CA_BUNDLE")))
              .or(() -> profile().flatMap(profile -> profile.property("ca_bundle")))
              .filter(path -> !path.isEmpty());
      return new S3Settings(endpoint, regionFor(endpoint), caBundle.map(Path::of).orElse(null));
    } catch (RuntimeException e) {
      // The SDK refuses a bad profile or endpoint with several kinds of exception.
      throw new IOException("the settings for S3 are not valid: " + e.getMessage(), e);
    }
  }

  /** The profile that is in use, if there is one. */
  static Optional<Profile> profile() {
    return ProfileFile.defaultProfileFile()
        .profile(ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow());
  }

  /** Another maker's server has no use for this machine's region, but a signature needs one. */
  private static Region regionFor(@Nullable URI endpoint) throws IOException {
    if (endpoint != null && !AWS_HOST.matcher(String.valueOf(endpoint.getHost())).matches()) {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(),
              new AwsProfileRegionProvider(),
              () -> Region.US_EAST_1)
          .getRegion();
    }
    try {
      return new DefaultAwsRegionProviderChain().getRegion();
    } catch (SdkClientException none) {
      throw new IOException(
          "S3 needs a region: set AWS_REGION, or AWS_ENDPOINT_URL for a server other than AWS",
          none);
    }
  }

  /** Makes a client, which the caller closes. */
  S3Client connect(AwsCredentialsProvider credentials) throws IOException {
    UrlConnectionHttpClient.Builder http =
        UrlConnectionHttpClient.builder()
            .connectionTimeout(Duration.ofSeconds(5))
            .socketTimeout(Duration.ofSeconds(30));
    if (caBundle != null && (endpoint == null || "https".equals(endpoint.getScheme()))) {
      TrustManager[] trust = trusting(caBundle);
      http.tlsTrustManagersProvider(() -> trust);
    }
    return S3Client.builder()
        .httpClientBuilder(http)
        .credentialsProvider(credentials)
        .region(region)
        // The socket's timeout does not cover a write to a server that has stopped reading.
        .overrideConfiguration(config -> config.apiCallAttemptTimeout(Duration.ofMinutes(5)))
        // A server of one's own seldom has a host name for each bucket.
        .forcePathStyle(endpoint != null)
        // Many other servers misread a checksum that trails the body, and every file has its own.
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        // They also want Content-MD5 on a batch of deletes.
        .addPlugin(LegacyMd5Plugin.create())
        .build();
  }

  private static TrustManager[] trusting(Path caBundle) throws IOException {
    try (InputStream pem = Files.newInputStream(caBundle)) {
      List<Certificate> authorities =
          new ArrayList<>(CertificateFactory.getInstance("X.509").generateCertificates(pem));
      if (authorities.isEmpty()) {
        throw new CertificateException("it holds no certificate");
      }
      for (TrustManager standard : managersOf(null)) {
        if (standard instanceof X509TrustManager x509) {
          authorities.addAll(List.of(x509.getAcceptedIssuers()));
        }
      }
      KeyStore all = KeyStore.getInstance(KeyStore.getDefaultType());
      all.load(null, null);
      for (int i = 0; i < authorities.size(); i++) {
        all.setCertificateEntry("authority-" + i, authorities.get(i));
      }
      return managersOf(all);
    } catch (IOException | GeneralSecurityException e) {
      String reason = e instanceof IOException fault ? Store.reason(fault) : e.getMessage();
      throw new IOException("cannot read the CA bundle " + caBundle + ": " + reason, e);
    }
  }

  /** Null stands for the JVM's own authorities. */
  private static TrustManager[] managersOf(@Nullable KeyStore authorities)
      throws GeneralSecurityException {
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(authorities);
    return factory.getTrustManagers();
  }
}
