package fathom.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Which part may import which. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("fathom");

  @Test
  void modulesDependOnlyDownwards() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("model")
        .definedBy("fathom.model..")
        .layer("protocol")
        .definedBy("fathom.protocol..")
        .layer("worker")
        .definedBy("fathom.worker..")
        .layer("coordinator")
        .definedBy("fathom.coordinator..")
        .layer("cli")
        .definedBy("fathom.cli..")
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .whereLayer("protocol")
        .mayOnlyAccessLayers("model")
        .whereLayer("worker")
        .mayOnlyAccessLayers("model", "protocol")
        .whereLayer("coordinator")
        .mayOnlyAccessLayers("model", "protocol")
        .check(CLASSES);
  }

  @Test
  void theSearchSeesOnlyTheModelsInterface() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "fathom.model", "fathom.protocol..", "fathom.worker..", "fathom.coordinator..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("fathom.model.*..")
        .check(CLASSES);
  }

  @Test
  void onlyTheParserImportsTla2tools() {
    for (String tools : new String[] {"tla2sany..", "tlc2..", "tla2tex..", "pcal..", "util.."}) {
      confine(tools, "fathom.tla.parse.sany..");
    }
  }

  @Test
  void pekkoStaysInItsAdapters() {
    confine(
        "org.apache.pekko..",
        "fathom.protocol.wire",
        "fathom.worker.cluster",
        "fathom.coordinator.cluster");
  }

  @Test
  void onlyWorkersMoveAndStoreStates() {
    confine("io.netty..", "fathom.worker..");
    confine("org.rocksdb..", "fathom.worker..");
  }

  @Test
  void onlyTheStoreKnowsS3() {
    confine("software.amazon..", "fathom.protocol.store");
  }

  @Test
  void onlyTheApiServesHttp() {
    confine("org.eclipse.jetty..", "fathom.coordinator.api");
    confine("io.prometheus..", "fathom.coordinator.api");
  }

  private static void confine(String library, String... users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(users)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }
}
