# What stands in for Homebrew: ruby homebrew.rb FORMULA DIRECTORY components|install|test
#
# It has only the words of Homebrew that the formula uses, with the meanings that the Formula
# Cookbook gives them. It checks and unpacks the tarball, runs `install` there and `test` in an
# empty directory. It does not download, sandbox, link into a prefix, or audit.
require "digest"
require "fileutils"
require "json"
require "open3"
require "pathname"
require "uri"

def ENV.cc = self["CC"]

class Formula
  COMPONENTS = {}

  class << self
    %i[desc homepage url version sha256 license].each do |name|
      define_method(name) { |text| COMPONENTS[name] = text }
    end

    def test(&block) = define_method(:test, &block)
  end

  def initialize(directory) = @directory = directory
  def version = COMPONENTS[:version] || COMPONENTS[:url][%r{-(\d[^-/]+)[^/]*\z}, 1]
  def prefix = @directory/"Cellar/flang"/version
  def bin = prefix/"bin"
  def bash_completion = prefix/"etc/bash_completion.d"
  def testpath = @directory/"test"

  def system(*words) = Kernel.system(*words.map(&:to_s), exception: true)
  def shell_output(command, status = 0) = pipe_output(command, "", status)

  def pipe_output(command, input, status)
    output, ended = Open3.capture2(command, stdin_data: input)
    assert_equal status, ended.exitstatus
    output
  end

  def assert(holds, complaint) = holds || abort("assertion failed: #{complaint}")
  def assert_equal(wanted, found) = assert(wanted == found, "#{found.inspect} is not #{wanted}")
  def assert_match(part, text) = assert(text.include?(part), "#{text.inspect} lacks #{part}")
  def assert_path_exists(path) = assert(path.exist?, "there is no #{path}")

  def unpack_and_install
    tarball = URI::DEFAULT_PARSER.unescape(COMPONENTS[:url].delete_prefix("file://"))
    assert_equal COMPONENTS[:sha256], Digest::SHA256.file(tarball).hexdigest
    system "tar", "-xzf", tarball, "-C", @directory
    Dir.chdir(@directory/"flang-#{version}") { install }
  end

  def test_in_empty_directory
    FileUtils.rm_rf testpath
    testpath.mkpath
    ENV["HOME"] = testpath.to_s
    Dir.chdir(testpath) { test }
  end
end

path, directory, action = ARGV
load path
formula = Flang.new(Pathname(directory))
case action
when "components" then puts JSON.generate(Formula::COMPONENTS)
when "install" then formula.unpack_and_install
when "test" then formula.test_in_empty_directory
else abort "unknown action #{action}"
end
