<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>release</id>
  <baseDirectory>loam</baseDirectory>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../bin</directory>
      <outputDirectory>bin</outputDirectory>
      <excludes>
        <exclude>build.sh</exclude>
      </excludes>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>CONTRIBUTING.md</include>
        <include>bench/README.md</include>
        <include>config/**</include>
        <include>docs/**</include>
        <include>protocol/src/main/proto/**</include>
        <include>protocol/vectors/**</include>
        <include>server/src/main/proto/**</include>
        <include>server/src/main/java/dev/loam/server/api/**</include>
        <include>server/src/main/java/dev/loam/server/sandbox/**</include>
        <include>server/src/main/resources/dev/loam/server/ops/play/**</include>
      </includes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <!-- As the jars' manifests name them. -->
      <outputFileNameMapping>${artifact.artifactId}${dashClassifier?}.jar</outputFileNameMapping>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
