"""The style sheet. `$name` is a colour of the palette, or `icons`, the folder of the icons."""

from string import Template

STYLE = Template("""
QMainWindow::separator, QSplitter::handle { background: $line; width: 1px; height: 1px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QToolTip { background: $surface; color: $text; border: 1px solid $line; padding: 4px; }
QMenuBar { background: $window; padding: 1px 4px; }
QMenuBar::item { padding: 3px 9px; border-radius: 4px; }
QMenuBar::item:selected, QMenu::item:selected { background: $selected; color: $text; }
QMenu { background: $surface; border: 1px solid $line; padding: 4px; }
QMenu::item { padding: 4px 20px 4px 12px; border-radius: 4px; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $line; margin: 4px 6px; }
QToolBar { background: $window; border: 0; border-bottom: 1px solid $line; padding: 3px 8px 5px;
    spacing: 3px; }
QToolBar::separator { background: $line; width: 1px; margin: 5px 6px; }
QStatusBar { border-top: 1px solid $line; }
QStatusBar QProgressBar { margin-right: 8px; }
QStatusBar::item { border: 0; }

QLabel[role="title"] { font-size: 26px; font-weight: 600; }
QLabel[role="heading"] { font-weight: 600; }
QLabel[role="muted"] { color: $muted; }
QLabel[role="caption"] { color: $muted; font-size: 11px; }
QLabel[role="warning"] { color: $warning; }
QFrame[role="card"] { background: $surface; border: 2px dashed $line; border-radius: 14px; }
QFrame[role="notice"] { background: $notice; border-bottom: 1px solid $line; }

QToolButton { border: 1px solid transparent; border-radius: 6px; padding: 3px 5px; }
QToolButton:hover, QToolButton:pressed { background: $selected; }
QToolButton::menu-indicator { image: none; }
QPushButton { background: $surface; border: 1px solid $line; border-radius: 6px;
    padding: 4px 12px; outline: 0; }
QPushButton:hover, QPushButton:checked { background: $selected; }
QPushButton:disabled, QToolButton:disabled { color: $faint; }
QPushButton::menu-indicator { image: none; width: 0; }
QPushButton[role="primary"] { background: $accent; border-color: $accent; color: $on_accent;
    font-weight: 600; }
QPushButton[role="primary"]:focus, QPushButton[role="primary"]:hover { border-color: $text; }
QPushButton[role="primary"]:disabled { background: $line; border-color: $line; color: $muted; }
QPushButton[role="link"] { background: none; border-color: transparent; color: $accent;
    padding: 2px 4px; text-align: left; }
QPushButton[role="link"]:disabled { color: $faint; }
QPushButton[role="link"]:focus { border-color: $accent; }
QPushButton[role="link"]:hover { background: $selected; }
QToolButton[role="chip"] { border-color: $line; border-radius: 8px; color: $warning;
    font-size: 11px; padding: 0; }
QToolButton[role="chip"]:checked { background: $selected; border-color: $selected; color: $accent; }

QLineEdit, QAbstractSpinBox, QComboBox, QPlainTextEdit { background: $surface;
    border: 1px solid $line; border-radius: 6px; padding: 3px 6px;
    selection-background-color: $accent; selection-color: $on_accent; }
QLineEdit:focus, QAbstractSpinBox:focus, QComboBox:focus, QPlainTextEdit:focus, QPushButton:focus,
QToolButton:focus, QToolButton[role="chip"]:focus { border-color: $accent; }
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: 0;
    width: 20px; }
QComboBox::down-arrow, QAbstractSpinBox::down-arrow, QHeaderView::down-arrow {
    image: url("$icons/down.svg"); width: 11px; height: 11px; }
QAbstractSpinBox::up-arrow, QHeaderView::up-arrow { image: url("$icons/up.svg"); width: 11px;
    height: 11px; }
QCheckBox::indicator, QAbstractItemView::indicator { width: 13px; height: 13px; border-radius: 4px;
    border: 1px solid $faint; background: $surface; }
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked { background: $accent;
    border-color: $accent; image: url("$icons/$tick.svg"); }

QSlider { min-height: 18px; }
QSlider::groove:horizontal { height: 4px; background: $line; border-radius: 2px; }
QSlider::sub-page:horizontal { background: $accent; border-radius: 2px; }
QSlider::sub-page:horizontal:disabled { background: $faint; }
QSlider::handle:horizontal { background: $surface; border: 2px solid $accent; width: 10px;
    margin: -5px 0; border-radius: 7px; }
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus { background: $accent; }
QSlider::handle:horizontal:disabled { border-color: $faint; }
QProgressBar { background: $line; border: 0; border-radius: 3px; max-height: 6px;
    color: transparent; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }

QTabWidget::pane { border: 0; border-top: 1px solid $line; }
QTabBar { outline: 0; }
QTabBar::tab { padding: 7px 10px; color: $muted; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: $text; border-color: $accent; }
QTabBar::tab:focus, QTabBar::tab:hover { background: $selected; }
QTableView, QListView, QTreeView, QScrollArea { border: 0; }
QTableView { gridline-color: $line; outline: 0; }
QTableView::item { padding: 0 3px; border: 0; }
QTableView::item:selected { background: $selected; color: $text; }
QAbstractScrollArea::corner { background: $window; border: 0; }
QListView[role="sidebar"] { background: $window; outline: 0; }
QListView[role="sidebar"]::item { padding: 4px; margin: 1px 6px; border-radius: 6px; }
QListView[role="sidebar"]::item:selected { background: $selected; color: $text; }
QHeaderView { background: $surface; }
QHeaderView::section { background: $surface; color: $muted; border: 0;
    border-bottom: 1px solid $line; padding: 3px 6px; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $faint; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
""")
