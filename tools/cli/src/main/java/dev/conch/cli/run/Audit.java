package dev.conch.cli.run;

import static dev.conch.cli.run.Probe.sum;

import dev.conch.topology.ComponentSpec;
import java.util.List;

/** Finds, in the final counts, the work that was lost or may have been done twice. */
final class Audit {
  private Audit() {}

  static void enter(Probes probes, Ledger ledger) {
    boolean replayed = sum(probes.spouts, SpoutProbe::replays) > 0;
    boolean dropped = sum(probes.spouts, SpoutProbe::neverReplayed) > 0;
    for (ComponentSpec component : probes.components) {
      String name = component.name();
      List<SpoutProbe> spouts = Probes.only(name, probes.spouts);
      List<BoltProbe> bolts = Probes.only(name, probes.bolts);
      long unreplayed = sum(spouts, SpoutProbe::neverReplayed);
      long forGood = sum(bolts, bolt -> bolt.failedForGood.get());
      long midway = sum(bolts, bolt -> bolt.failedMidway.get());
      long replayable = sum(bolts, bolt -> bolt.failed.get()) - forGood;
      // An error that failed no input, as in a tick or a spout, has no replay to make up for it.
      long errors =
          sum(spouts, spout -> spout.errors.get())
              + sum(bolts, bolt -> Math.max(0, bolt.errors.get() - bolt.failed.get()));

      if (errors > 0) {
        ledger.doubt(name, Words.count(errors, "error") + " that no replay makes up for");
      }
      if (unreplayed > 0) {
        ledger.doubt(name, "was not seen to replay " + Words.count(unreplayed, "failed tuple"));
      }
      if (forGood > 0) {
        ledger.doubt(name, "failed " + Words.count(forGood, "tuple") + " that nobody can replay");
      }
      if (replayed && midway > 0) {
        ledger.doubt(
            name, "failed " + Words.count(midway, "tuple") + "; a replay may have counted twice");
      } else if (dropped && replayable > 0) {
        ledger.doubt(name, "failed " + Words.count(replayable, "tuple"));
      }
    }
  }
}
