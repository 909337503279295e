#include "io/volumes/dicom/stream.h"

#include <dcmtk/dcmdata/dcistrma.h>

#include "base/error.h"
#include "io/streams/gzip.h"
#include "io/streams/inflated_file.h"

namespace splinecast::io {
namespace {

OFCondition dicom_failure(const char* cause) { return makeOFCondition(0, 1, OF_error, cause); }

// DCMTK is not written to be left by an exception, so an error becomes the status.
class DicomBytes : public DcmProducer {
 public:
  DicomBytes(std::shared_ptr<const File> file, uint64_t position) : file_(std::move(file)), position_(position) {}

  const std::shared_ptr<const File>& file() const { return file_; }
  uint64_t position() const { return position_; }

  OFBool good() const override { return status_.good(); }
  OFCondition status() const override { return status_; }
  OFBool eos() override { return avail() == 0; }
  offile_off_t avail() override { return good() ? static_cast<offile_off_t>(file_->size() - position_) : 0; }
  void putback(offile_off_t count) override { position_ -= std::min<uint64_t>(count, position_); }

  offile_off_t skip(offile_off_t count) override {
    count = std::min(count, avail());
    position_ += count;
    return count;
  }

  offile_off_t read(void* bytes, offile_off_t count) override {
    attempt([&] { copy_next(static_cast<char*>(bytes), std::min(count, avail())); });
    return skip(count);
  }

  void inflate_rest() {
    attempt([&] { file_ = open_inflated(file_, position_, from_deflate); });
    position_ = 0;
    near_.clear();
  }

 private:
  template <typename Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (const Error& error) {
      status_ = dicom_failure(error.what());
    }
  }

  // Most reads are of a few bytes.
  void copy_next(char* bytes, size_t count) {
    constexpr size_t near_bytes = 8192;
    if (count > near_bytes) return static_cast<void>(file_->read_at(position_, bytes, count));
    if (position_ < near_start_ || position_ + count > near_start_ + near_.size()) {
      near_start_ = position_;
      near_.resize(near_bytes);
      near_.resize(file_->read_at(near_start_, near_.data(), near_bytes));
    }
    near_.copy(bytes, count, position_ - near_start_);
  }

  std::shared_ptr<const File> file_;
  uint64_t position_;
  OFCondition status_;
  std::string near_;
  uint64_t near_start_ = 0;
};

class DicomStream : public DcmInputStream {
 public:
  DicomStream(std::shared_ptr<const File> file, uint64_t position)
      : DcmInputStream(&bytes_), bytes_(std::move(file), position) {}

  // DCMTK follows nested sequences by recursion, without a limit. It asks for the status at each element.
  OFCondition status() const override {
    constexpr size_t most_stack_bytes = 128 << 10;  // hundreds of levels
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) + most_stack_bytes < stack_start_)
      return dicom_failure("its sequences are nested past the limit");
    return bytes_.status();
  }

  // DCMTK's own filter cannot come back to a value, so it would keep them all in memory.
  OFCondition installCompressionFilter(E_StreamCompression /*deflate*/) override {
    bytes_.inflate_rest();
    return bytes_.status();
  }

  DcmInputStreamFactory* newFactory() const override { return new Bookmark(bytes_.file(), bytes_.position()); }

  OFCondition parse(DcmFileFormat& file) {
    stack_start_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    file.transferInit();
    const OFCondition result = file.read(*this);
    file.transferEnd();
    return bytes_.good() ? result : bytes_.status();
  }

 private:
  class Bookmark : public DcmInputStreamFactory {
   public:
    Bookmark(std::shared_ptr<const File> file, uint64_t position) : file_(std::move(file)), position_(position) {}

    DcmInputStream* create() const override { return new DicomStream(file_, position_); }
    DcmInputStreamFactory* clone() const override { return new Bookmark(file_, position_); }
    // The other kind promises a file name.
    DcmInputStreamFactoryType ident() const override { return DFT_DcmInputTempFileStreamFactory; }

   private:
    std::shared_ptr<const File> file_;
    uint64_t position_;
  };

  DicomBytes bytes_;
  uintptr_t stack_start_ = 0;
};

}  // namespace

OFCondition parse_dicom(std::shared_ptr<const File> source, DcmFileFormat& file) {
  return DicomStream(std::move(source), 0).parse(file);
}

}  // namespace splinecast::io
