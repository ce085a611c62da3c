package tensor

import "golang.org/x/sys/unix"

// preferHugePages spares a large tensor a page fault for every 4 KiB that is
// first written, which otherwise costs more than the writing.
func preferHugePages(data []byte) {
	const worthwhile = 4 << 20
	if len(data) >= worthwhile {
		_ = unix.Madvise(data, unix.MADV_HUGEPAGE) // only a hint
	}
}
