package dev.conch.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of the layout. They are here because only the CLI has every module's classes. */
class ArchitectureTest {
  private static final JavaClasses CONCH =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.conch");

  private static final String[] HOST_API = {"dev.conch.storm", "dev.conch.process"};

  /** What each module stands on. It may also use what those stand on, internals included. */
  private static final Map<String, List<String>> ARROWS =
      Map.ofEntries(
          Map.entry("streams", List.of()),
          Map.entry("wire", List.of("streams")),
          Map.entry("component", List.of("wire")),
          Map.entry("connector", List.of("wire")),
          Map.entry("files", List.of("connector")),
          Map.entry("kafka", List.of("connector")),
          Map.entry("redis", List.of("connector")),
          Map.entry("host", List.of("connector")),
          Map.entry("flow", List.of("host")),
          Map.entry("topology", List.of("flow", "files", "kafka", "redis")),
          Map.entry("metrics", List.of("host")),
          Map.entry("local", List.of("topology", "metrics")),
          Map.entry("deploy", List.of("topology")),
          Map.entry("bench", List.of("local", "component")),
          Map.entry("conformance", List.of("local")),
          Map.entry("cli", List.of("deploy", "bench", "conformance")));

  private static String[] packagesOf(String module) {
    return switch (module) {
      case "streams" -> new String[] {"dev.conch.streams..", "dev.conch.settings.."};
      case "host" -> new String[] {"dev.conch.storm..", "dev.conch.process.."};
      default -> new String[] {"dev.conch." + module + ".."};
    };
  }

  private static Stream<String> withAllBelow(String module) {
    return Stream.concat(
        Stream.of(module), ARROWS.get(module).stream().flatMap(ArchitectureTest::withAllBelow));
  }

  @Test
  void arrowsPointOneWay() {
    LayeredArchitecture modules =
        Architectures.layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module : ARROWS.keySet()) {
      modules = modules.layer(module).definedBy(packagesOf(module));
    }
    for (String module : ARROWS.keySet()) {
      modules =
          modules
              .whereLayer(module)
              .mayOnlyAccessLayers(withAllBelow(module).toArray(String[]::new));
    }
    modules.ensureAllClassesAreContainedInArchitecture().check(CONCH);
  }

  @Test
  void schemasContractsAndTheComponentLibraryNeedNoStorm() {
    for (String module : List.of("streams", "wire", "component", "connector")) {
      noClasses()
          .that()
          .resideInAnyPackage(packagesOf(module))
          .should()
          .dependOnClassesThat()
          .resideInAPackage("org.apache.storm..")
          .check(CONCH);
    }
  }

  @Test
  void theHostsApiExposesNoInternalOrWireType() {
    List<String> exposed = new ArrayList<>();
    for (JavaClass type : CONCH.that(resideInAnyPackage(HOST_API))) {
      if (isVisible(type.getModifiers())) {
        signatureTypes(type)
            .filter(resideInAnyPackage("dev.conch..internal..", "dev.conch.wire.."))
            .forEach(used -> exposed.add(type.getName() + " exposes " + used.getName()));
      }
    }
    assertThat(exposed).isEmpty();
  }

  private static Stream<JavaClass> signatureTypes(JavaClass type) {
    return Stream.concat(
        Stream.concat(type.getAllRawSuperclasses().stream(), type.getAllRawInterfaces().stream()),
        type.getAllMembers().stream()
            .filter(member -> isVisible(member.getModifiers()))
            .flatMap(member -> member.getAllInvolvedRawTypes().stream()));
  }

  private static boolean isVisible(Set<JavaModifier> modifiers) {
    return modifiers.contains(PUBLIC) || modifiers.contains(PROTECTED);
  }

  @Test
  void theConversationHasNoThreadsClockOrIo() {
    noClasses()
        .that()
        .resideInAPackage("dev.conch.storm.internal.conversation..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "java.util.concurrent..",
                    "java.io..",
                    "java.nio.file..",
                    "java.nio.channels..",
                    "java.net..",
                    "org.slf4j..",
                    "org.apache.storm..")
                .or(belongToAnyOf(Thread.class, Process.class, Clock.class)))
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CONCH);
  }

  @Test
  void onlyTheCliKnowsPicocli() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.conch.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(CONCH);
  }

  @Test
  void noTwoClassesShareASimpleName() {
    Map<String, List<String>> byName =
        CONCH.stream()
            .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
            .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())));

    assertThat(byName.values().stream().filter(names -> names.size() > 1)).isEmpty();
  }
}
