package dev.conch.flow.batched;

/** A stage that is a source, and so is started and stopped through a {@link SourceControl}. */
interface ControlledStage extends Stage {
  SourceControl control();

  @Override
  default void activate(boolean on) {
    control().activate(on);
  }

  @Override
  default void stopSource() {
    control().stop();
  }

  @Override
  default boolean takeLastCheckpoint(boolean wanted) {
    return control().takeLastCheckpoint(wanted);
  }
}
