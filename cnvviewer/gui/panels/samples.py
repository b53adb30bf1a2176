"""The list of open samples, with the quality and calls of each. A ticked one is stacked."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.words import counted
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.widgets import Throttle, column, label, plain_tip, row

STATUS, _IS_POOR, _MARK = (Qt.ItemDataRole.UserRole + number for number in range(3))
Index = QModelIndex | QPersistentModelIndex


class _TwoLines(QStyledItemDelegate):
    """The name and whether it is reviewed, over a smaller line of status."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        own, colours = QStyleOptionViewItem(option), theme.current()
        self.initStyleOption(own, index)
        name, own.text, style = own.text, "", option.widget.style()
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, own, painter, option.widget)
        left = style.subElementRect(
            QStyle.SubElement.SE_ItemViewItemText, own, option.widget
        ).left()
        box = option.rect.adjusted(left - option.rect.left() + 3, 4, -6, -4)
        mark, align = index.data(_MARK) or "", Qt.AlignmentFlag
        painter.save()
        room = box.width() - option.fontMetrics.horizontalAdvance(f"{mark} ")
        painter.setPen(QColor(colours.text))
        painter.drawText(
            box, option.fontMetrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)
        )
        painter.setPen(QColor(colours.accent))
        painter.drawText(box, align.AlignRight, mark)
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        painter.setPen(QColor(colours.warning if index.data(_IS_POOR) else colours.muted))
        status = index.data(STATUS) or ""
        status = painter.fontMetrics().elidedText(status, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, align.AlignBottom, status)
        painter.restore()


class SampleList(QWidget):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._profiles: list[Profile] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Samples")
        self.list.setProperty("role", "sidebar")
        self.list.setItemDelegate(_TwoLines(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._hint = label("Tick to stack in the plot", "caption", wrap=True)
        self._hint.setContentsMargins(12, 0, 8, 8)
        self._progress = label(role="caption")
        heading = row(12, label("Samples", "heading"), None, self._progress, 6)
        self.setLayout(column(8, heading, self.list, self._hint))
        self.list.currentRowChanged.connect(self._choose)
        self.list.itemChanged.connect(self._stack)
        state.changed.connect(self._refresh)
        state.summarised.connect(Throttle(self, 20, self._refresh).request)

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._state.choose(self._profiles[index])

    def _stack(self) -> None:
        self._state.stack(
            profile
            for index, profile in enumerate(self._profiles)
            if self.list.item(index).checkState() == Qt.CheckState.Checked
        )

    def _refresh(self) -> None:
        state = self._state
        if state.held:
            return
        samples = state.document.samples
        profiles = [sample.profile for sample in samples]
        stacked, several = {sample.profile for sample in state.stacked}, len(profiles) > 1
        self.list.blockSignals(True)
        if profiles != self._profiles:
            self._profiles = profiles
            self.list.clear()
            for profile in profiles:
                QListWidgetItem(profile.name, self.list)
        flags = self._quality_flags()
        for index, sample in enumerate(samples):
            item = self.list.item(index)
            self._describe(item, sample, flags.get(sample.profile, ""))
            if several:
                is_stacked = sample.profile in stacked
                item.setCheckState(Qt.CheckState.Checked if is_stacked else Qt.CheckState.Unchecked)
            if sample.profile is state.profile:
                self.list.setCurrentRow(index)
        self.list.blockSignals(False)
        self._hint.setVisible(several)
        reviewed = sum(sample.case.sign_out.reviewed for sample in samples)
        self._progress.setText(f"{reviewed:,} of {len(samples):,} reviewed" if reviewed else "")

    def _quality_flags(self) -> dict[Profile, str]:
        if not (summaries := self._state.summaries):
            return {}
        from cnvviewer.core.batch.quality import quality_flags  # polars is slow to import

        flags = quality_flags([summary.quality for summary in summaries.values()])
        return dict(zip(summaries, flags, strict=True))

    def _describe(self, item: QListWidgetItem, sample: Sample, flags: str) -> None:
        profile, summary = sample.profile, self._state.summaries.get(sample.profile)
        result = summary.result if summary else None
        status = "failed" if summary else "waiting…"
        if result:
            calls = len(result.call_rows)
            status = (
                f"{counted(calls, 'call') if calls else 'no calls'} · {flags or 'good quality'}"
            )
        mark = "✓" * sample.case.sign_out.reviewed
        if (item.data(STATUS), item.data(_MARK)) != (status, mark):
            item.setData(STATUS, status)
            item.setData(_MARK, mark)
            item.setData(_IS_POOR, bool(flags or (summary and not result)))
            status += " · reviewed" * bool(mark)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, status)
            lines = (
                profile.name,
                status,
                counted(len(profile), "probe"),
                str(profile.source.path or ""),
            )
            item.setToolTip(plain_tip("\n".join(lines).strip()))
