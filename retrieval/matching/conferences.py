"""The venues of computer science that are mostly cited by acronym. dblp lists all of them."""

from typing import NamedTuple


class Venue(NamedTuple):
    acronyms: tuple[str, ...]
    names: tuple[str, ...]
    month: int  # the latest in which it usually meets; 0 for a journal
    has_dois: bool  # at Crossref, for every year


# acronyms | month | "-" where Crossref lacks it | names
TABLE = """
neurips nips    | 12 | - | Conference on Neural Information Processing Systems;
                           Advances in Neural Information Processing Systems
icml            |  7 | - | International Conference on Machine Learning
iclr            |  5 | - | International Conference on Learning Representations
aistats         |  5 | - | Conference on Artificial Intelligence and Statistics; Conference on AI and Statistics
colt            |  7 | - | Conference on Learning Theory; Conference on Computational Learning Theory
uai             |  8 | - | Conference on Uncertainty in Artificial Intelligence
corl            | 11 | - | Conference on Robot Learning
colm            | 10 | - | Conference on Language Modeling
mlsys sysml     |  6 | - | Conference on Machine Learning and Systems
osdi            |  7 | - | Symposium on Operating Systems Design and Implementation
nsdi            |  5 | - | Symposium on Networked Systems Design and Implementation
jmlr            |  0 | - | Journal of Machine Learning Research
tmlr            |  0 | - | Transactions on Machine Learning Research
aaai            |  3 |   | AAAI Conference on Artificial Intelligence; National Conference on Artificial Intelligence;
                           Association for the Advancement of Artificial Intelligence
ijcai           |  8 |   | International Joint Conference on Artificial Intelligence
ecai            | 10 |   | European Conference on Artificial Intelligence
aamas           |  5 | - | Conference on Autonomous Agents and Multiagent Systems
cvpr            |  6 |   | Conference on Computer Vision and Pattern Recognition
iccv            | 10 |   | International Conference on Computer Vision
eccv            | 10 |   | European Conference on Computer Vision
wacv            |  3 |   | Winter Conference on Applications of Computer Vision
bmvc            | 11 | - | British Machine Vision Conference
miccai          | 10 |   | Conference on Medical Image Computing and Computer-Assisted Intervention
acl             |  8 |   | Annual Meeting of the Association for Computational Linguistics
naacl           |  6 |   | Conference of the North American Chapter of the Association for Computational Linguistics;
                           Conference of the North American Chapter of the ACL; Conference of the North;
                           Conference of the Nations of the Americas Chapter of the Association for
                           Computational Linguistics
eacl            |  5 |   | Conference of the European Chapter of the Association for Computational Linguistics
emnlp           | 12 |   | Conference on Empirical Methods in Natural Language Processing
coling          | 12 | - | International Conference on Computational Linguistics
conll           | 12 |   | Conference on Computational Natural Language Learning;
                           Conference on Natural Language Learning
lrec            |  6 | - | Conference on Language Resources and Evaluation; Language Resources and Evaluation Conference
tacl            |  0 |   | Transactions of the Association for Computational Linguistics
interspeech     |  9 |   | Conference of the International Speech Communication Association
icassp          |  5 |   | Conference on Acoustics Speech and Signal Processing
kdd sigkdd      |  8 |   | Conference on Knowledge Discovery and Data Mining
icdm            | 12 |   | International Conference on Data Mining
wsdm            |  3 |   | Conference on Web Search and Data Mining
www thewebconf  |  5 |   | The Web Conference; World Wide Web Conference
sigir           |  7 |   | Conference on Research and Development in Information Retrieval
cikm            | 11 |   | Conference on Information and Knowledge Management
recsys          | 10 |   | Conference on Recommender Systems
ecml pkdd       |  9 |   | European Conference on Machine Learning;
                           European Conference on Machine Learning and Knowledge Discovery in Databases
icra            |  6 |   | International Conference on Robotics and Automation
iros            | 10 |   | Conference on Intelligent Robots and Systems
chi sigchi      |  5 |   | Conference on Human Factors in Computing Systems
sigmod          |  6 |   | Conference on Management of Data
vldb pvldb      |  9 |   | Conference on Very Large Data Bases; Proceedings of the VLDB Endowment
stoc            |  6 |   | Symposium on Theory of Computing
focs            | 11 |   | Symposium on Foundations of Computer Science
soda            |  1 |   | Symposium on Discrete Algorithms
sosp            | 11 |   | Symposium on Operating Systems Principles
icse            |  5 |   | International Conference on Software Engineering
pldi            |  6 |   | Conference on Programming Language Design and Implementation
ccs             | 11 |   | Conference on Computer and Communications Security
tpami pami      |  0 |   | Transactions on Pattern Analysis and Machine Intelligence
ijcv            |  0 |   | International Journal of Computer Vision
jair            |  0 |   | Journal of Artificial Intelligence Research
cacm            |  0 |   | Communications of the ACM
"""
PRINTED_IN = {
    r"pmlr|learn\w*\.? res|jmlr": {"icml", "aistats", "colt", "uai", "corl"},
    r"lect|ln(?:cs|ai)": {"eccv", "miccai", "ecml", "colt"},
}


def _venue(row: str) -> Venue:
    acronyms, month, lacks_dois, names = row.split("|")
    listed = tuple(" ".join(name.split()) for name in names.split(";"))
    return Venue(tuple(acronyms.split()), listed, int(month), not lacks_dois.strip())


VENUES = [_venue(row) for row in TABLE.strip().replace("\n ", " ").splitlines()]
