package dev.conch.cluster;

import dev.conch.cluster.harness.Cluster;
import dev.conch.cluster.harness.SharedCluster;
import dev.conch.deploy.manual.Page;
import dev.conch.redis.RedisAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The commands of the tutorial and the guides that need a cluster. */
@ExtendWith(SharedCluster.class)
class ManualTest {
  @TestFactory
  List<DynamicTest> everyPageWorksAsWritten(Cluster cluster, @TempDir Path folder)
      throws Exception {
    Map<String, String> env =
        Map.of(
            "HOME",
            folder.toString(),
            "STORM_CONF_DIR",
            cluster.home().conf().toString(),
            RedisAddress.PASSWORD_VARIABLE,
            Cluster.STORE_PASSWORD);
    return Page.followAll(new Page.Site(folder, cluster::broker, Cluster.NIMBUS, env));
  }
}
