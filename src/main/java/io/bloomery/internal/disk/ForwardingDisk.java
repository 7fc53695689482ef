package io.bloomery.internal.disk;

import java.nio.file.Path;
import java.util.List;

/** Passes every call on to another disk. A subclass overrides those that it does differently. */
public abstract class ForwardingDisk implements Disk {
  private final Disk disk;

  protected ForwardingDisk(Disk disk) {
    this.disk = disk;
  }

  @Override
  public ReadableFile open(Path file) {
    return disk.open(file);
  }

  @Override
  public WritableFile create(Path file) {
    return disk.create(file);
  }

  @Override
  public WritableFile append(Path file) {
    return disk.append(file);
  }

  @Override
  public void rename(Path from, Path to) {
    disk.rename(from, to);
  }

  @Override
  public boolean link(Path existing, Path link) {
    return disk.link(existing, link);
  }

  @Override
  public boolean hasOtherNames(Path file) {
    return disk.hasOtherNames(file);
  }

  @Override
  public boolean isOwnedLike(Path path, Path other) {
    return disk.isOwnedLike(path, other);
  }

  /** A subclass must wrap the result again, or the copy would be made without it. */
  @Override
  public Disk forCopy(Path source, Path copy) {
    return disk.forCopy(source, copy);
  }

  @Override
  public StoreFolder createTemporary(String prefix) {
    return disk.createTemporary(prefix);
  }

  @Override
  public void delete(Path path) {
    disk.delete(path);
  }

  @Override
  public void createDirectory(Path directory) {
    disk.createDirectory(directory);
  }

  @Override
  public boolean syncDirectory(Path directory) {
    return disk.syncDirectory(directory);
  }

  @Override
  public long freeBytes(Path directory) {
    return disk.freeBytes(directory);
  }

  @Override
  public Object volumeOf(Path directory) {
    return disk.volumeOf(directory);
  }

  @Override
  public boolean exists(Path path) {
    return disk.exists(path);
  }

  @Override
  public boolean isDirectory(Path path) {
    return disk.isDirectory(path);
  }

  @Override
  public List<String> list(Path directory) {
    return disk.list(directory);
  }

  @Override
  public Lock lock(Path file, boolean shared) {
    return disk.lock(file, shared);
  }
}
